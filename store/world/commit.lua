#!lua
--include claims
--include journals
--include listings
--include mailboxes
--include maps
if is_fenced() then
  return {'fenced'}
end
local shard = shard_of(request.incarnation)
local last = tonumber(shard.sequence)
local journal = game_key('journal', request.incarnation)
-- The shard can replace lost entries with checkpoints, if it hears of them in time.
local has_gap = request.keep_from and read('XLEN', journal) < request.sequence - request.keep_from
if request.sequence == last then
  return {'ok', has_gap}
elseif request.sequence ~= last + 1 then
  return {'out_of_order'}
end
-- A zone is among these when it starts to use the journal. From then on, a claim of it ends this incarnation.
for _, zone in ipairs(request.zones) do
  if owner_of(zone.id) ~= request.incarnation then
    return {'not_owner'}
  end
end

local commit_number = text(count('commits'))

local function has_messages(zone)
  return #read('XRANGE', game_key('inbox', zone.id), '(0-' .. text(zone.consumed or 0), '+', 'COUNT', 1) > 0
end

-- Whether nothing will be saved here, as when a room has expired, or a player asks for one that does not exist.
local function is_empty(zone, saved)
  if saved.journals then
    return false
  end
  local is_removed = {}
  for _, part in ipairs(zone.parts or {}) do
    if part[2] ~= '' then
      return false
    end
    is_removed['part:' .. part[1]] = true
  end
  for _, name in ipairs(read('HKEYS', saved._key)) do
    if string.find(name, '^part:') and not is_removed[name] then
      return false
    end
  end
  return true
end

local function release(zone, saved)
  disown(zone.id)
  write('HSET', saved._key, 'released', commit_number)
  if zone.new_owner then
    if shard_of(zone.new_owner).draining == '0' then
      write('HSET', game_key('owners'), zone.id, zone.new_owner)
    end
    write('SADD', game_key(keys.PENDING_ZONES), zone.id)
  elseif is_empty(zone, saved) then
    write('HDEL', saved._key, 'head', 'checkpoint', 'sum')
    write('PEXPIRE', saved._key, limits.EMPTY_ZONE_MS)
    if not has_messages(zone) then
      write('DEL', game_key('inbox', zone.id))
    end
  end
end

local function set_journals(zone, saved, starts)
  update(saved, {journals = starts})
  write('HSET', game_key('journaled'), zone.id, starts)
end

local function start_journal(zone, saved)
  local start = request.incarnation .. ':' .. text(request.sequence)
  set_journals(zone, saved, (saved.journals or '') == '' and start or saved.journals .. ' ' .. start)
  write('SADD', game_key('journal-zones', request.incarnation), zone.id)
end

local zones_left = {}

-- A journal is deleted once no zone needs it. Its own shard's word counts for more than the set's.
local function leave_journals(zone, saved)
  for name in journals_in(saved.journals) do
    local zones = game_key('journal-zones', name)
    if name == request.incarnation then
      write(unpack(request.keep_from and {'XTRIM', journal, 'MINID', '0-' .. text(request.keep_from)} or {'DEL', journal}))
    elseif read('SISMEMBER', zones, zone.id) == 1 then
      zones_left[name] = (zones_left[name] or read('SCARD', zones)) - 1
      if zones_left[name] == 0 then
        write('DEL', game_key('journal', name))
      end
    end
    write('SREM', zones, zone.id)
  end
  set_journals(zone, saved, '')
end

local function save_zone(zone)
  local saved = saved_zone(zone.id)
  if zone.starts_journal then
    start_journal(zone, saved)
  end
  if zone.head then
    if saved.journals then
      leave_journals(zone, saved)
    end
    if not saved.checkpoint then
      update(saved, {checkpoint = 1})
    end
    write('HSET', saved._key, 'head', zone.head)
    for _, part in ipairs(zone.parts) do
      if part[2] == '' then
        write('HDEL', saved._key, 'part:' .. part[1])
      else
        write('HSET', saved._key, 'part:' .. part[1], part[2])
      end
    end
  end
  if zone.consumed then
    write('XTRIM', game_key('inbox', zone.id), 'MINID', '0-' .. text(zone.consumed + 1))
    if not has_messages(zone) then
      write('SREM', game_key(keys.PENDING_ZONES), zone.id)
    end
  end
  if zone.alarm_s == 0 then
    write('ZREM', game_key('alarms'), zone.id)
  elseif zone.alarm_s then
    write('ZADD', game_key('alarms'), zone.alarm_s, zone.id)
  end
  if zone.release then
    release(zone, saved)
  end
end

-- By the name that a `store.world.commits.Write` packs.
local WRITES = {
  add_to_map = add_to_map,
  drop_claim = drop_claim,
  save_claim = save_claim,
  save_listing = save_listing,
  send_to_player = send_to_player,
}

-- Each score is followed by its account. Lua unpacks only so many at once.
function WRITES.set_scores(words)
  for first = 1, #words, 1000 do
    local command, accounts = {'ZADD', game_key(keys.RANKING)}, {}
    for at = first, math.min(first + 999, #words), 2 do
      accounts[#accounts + 1] = words[at + 1]
    end
    for at, is_listed in ipairs(read('SMISMEMBER', key('bots'), unpack(accounts))) do
      if is_listed == 0 then
        command[#command + 1] = words[first + 2 * at - 2]
        command[#command + 1] = accounts[at]
      else
        write('ZADD', game_key('bot-scores'), words[first + 2 * at - 2], accounts[at])
      end
    end
    if #command > 2 then
      enqueue(command)
    end
  end
end

function WRITES.add_report(report)
  write('RPUSH', game_key('reports'), report)
  write('LTRIM', game_key('reports'), -limits.MAX_REPORTS, -1)
end

function WRITES.save_receipt(id, result)
  -- As long as its action is open, since a repeat of that must find it.
  write('SET', key('receipt', id), result, 'PX', math.max(limits.RECEIPT_MS, read('PTTL', key('posted', id))))
end

function WRITES.unquarantine(stored)
  write('LREM', game_key(keys.QUARANTINED), 1, stored)
end

local function feed(incarnation, item)
  if live()[incarnation] then
    write('XADD', game_key('feed', incarnation), 'MAXLEN', limits.FEED_ITEMS, '0-*', 'item', item)
  end
end

if request.keep_from then
  write('XADD', journal, '0-' .. text(request.sequence), 'index', request.index, 'records', bulk)
end
for _, each in ipairs(request.to_peers) do
  feed(each[1], each[2])
end
for _, each in ipairs(request.to_owners) do
  local zone, item, needs_owner = unpack(each)
  local owner = owner_of(zone)
  feed(owner, item)
  if needs_owner and not owner then
    write('SADD', game_key(keys.PENDING_ZONES), zone)
  end
end
for _, zone in ipairs(request.zones) do
  save_zone(zone)
end
for _, message in ipairs(request.messages) do
  post(unpack(message))
end
for _, location in ipairs(request.locations) do
  local account, zone, offline_record = unpack(location)
  local player = player_of(account)
  if zone then
    update(player, {zone = zone, offline = offline_record and 1, [keys.LOST_MESSAGE] = false})
  else
    erase(player)
  end
  if offline_record then
    write('HSET', player._key, 'record', offline_record)
  end
end
for _, line in ipairs(request.ledger) do
  write('HINCRBY', game_key('ledger'), line[1], line[2])
end
for _, item in ipairs(request.quarantined) do
  local stored, account = unpack(item)
  write('RPUSH', game_key(keys.QUARANTINED), stored)
  if account and player_of(account).zone then
    update(player_of(account), {[keys.LOST_MESSAGE] = 1})
  end
end
-- After the locations, so that a player message queues behind its player's own arrival.
for _, each in ipairs(request.writes) do
  WRITES[each[1]](unpack(each, 2))
end
update(shard, {sequence = request.sequence, players = request.players})
return {'ok', has_gap}
