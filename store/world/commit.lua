#!lua
--include listings
--include mailboxes
if is_fenced() then
  return {'fenced'}
end
local shard = shard_of(request.incarnation)
local last = tonumber(shard.sequence)
if request.sequence == last then
  return {'ok'}
elseif request.sequence ~= last + 1 then
  return {'out_of_order'}
end
for _, zones in ipairs({request.appended, column(request.zones, 'id')}) do
  for _, owner in ipairs(owners_of(zones)) do
    if owner ~= request.incarnation then
      return {'not_owner'}
    end
  end
end

-- Lets a subscriber replay the journals of several zones in the sequence that they were written.
local commit_number = text(count('commits'))

local function has_messages(zone)
  return #read('XRANGE', game_key('inbox', zone.id), '(0-' .. text(zone.consumed or 0), '+', 'COUNT', 1) > 0
end

-- Whether nothing will be saved here, as when a room has expired, or a player asks for one that does not exist.
local function is_empty(zone, saved)
  if saved.position then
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
  else
    write('XTRIM', game_key('journal', zone.id), 'MINID', '0-' .. text((saved.checkpoint or 0) + 1))
  end
end

local function save_zone(zone)
  local saved = zone_of(zone.id)
  if zone.entry then
    update(saved, {position = (saved.position or 0) + 1})
    write('XADD', game_key('journal', zone.id), '0-' .. saved.position, keys.COMMIT_NUMBER, commit_number, 'records', zone.entry)
  end
  if zone.head then
    update(saved, {checkpoint = saved.position or 0})
    write('HSET', saved._key, 'head', zone.head)
    for _, part in ipairs(zone.parts) do
      if part[2] == '' then
        write('HDEL', saved._key, 'part:' .. part[1])
      else
        write('HSET', saved._key, 'part:' .. part[1], part[2])
      end
    end
    write('XTRIM', game_key('journal', zone.id), 'MAXLEN', limits.JOURNAL_TAIL)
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
local WRITES = {save_listing = save_listing, send_to_player = send_to_player}

-- Each score is followed by its account. Lua unpacks only so many at once.
function WRITES.set_scores(words)
  for first = 1, #words, 1000 do
    enqueue({'ZADD', game_key(keys.RANKING), unpack(words, first, math.min(first + 999, #words))})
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

-- Most of a busy tick is zones with only an entry. Their owner knows their positions, so nothing is read.
local appends, zone_start, journal_start = request.appends, game_key('zone', ''), game_key('journal', '')
for index, zone in ipairs(request.appended) do
  local position, sum, entry = appends[3 * index - 2], appends[3 * index - 1], appends[3 * index]
  enqueue({'HSET', zone_start .. zone, 'sum', sum, 'position', position})
  enqueue({'XADD', journal_start .. zone, '0-' .. position, keys.COMMIT_NUMBER, commit_number, 'records', entry})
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
return {'ok'}
