#!lua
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

-- Lets a watcher replay the journals of several zones in the order that they were written.
local order = text(count('commits'))

local function has_mail(zone)
  return #read('XRANGE', game_key('inbox', zone.id), '(0-' .. text(zone.consumed or 0), '+', 'COUNT', 1) > 0
end

-- Whether nothing will be saved here, as when a match has expired, or a link leads to one that does not exist.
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
  write('HSET', saved._key, 'released', order)
  if zone.heir then
    if shard_of(zone.heir).draining == '0' then
      write('HSET', game_key('owners'), zone.id, zone.heir)
    end
    write('SADD', game_key('called'), zone.id)
  elseif is_empty(zone, saved) then
    write('HDEL', saved._key, 'head', 'checkpoint', 'sum')
    write('PEXPIRE', saved._key, request.empty_zone_ms)
    if not has_mail(zone) then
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
    write('XADD', game_key('journal', zone.id), '0-' .. saved.position, 'order', order, 'records', zone.entry)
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
    write('XTRIM', game_key('journal', zone.id), 'MAXLEN', request.journal_tail)
  end
  if zone.consumed then
    write('XTRIM', game_key('inbox', zone.id), 'MINID', '0-' .. text(zone.consumed + 1))
    if not has_mail(zone) then
      write('SREM', game_key('called'), zone.id)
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

local function set_membership(set, id, is_member)
  if is_member then
    write('ZADD', set, order, id)
  else
    write('ZREM', set, id)
  end
end

local function save_card(change)
  if change.card then
    write('HSET', game_key('cards'), change.id, change.card)
  else
    write('HDEL', game_key('cards'), change.id)
  end
  set_membership(game_key('listed'), change.id, change.is_listed)
  if change.idle_since_s > 0 then
    write('ZADD', game_key('idle'), change.idle_since_s, change.id)
  else
    write('ZREM', game_key('idle'), change.id)
  end
  for _, account in ipairs(change.former_members) do
    set_membership(game_key('current', account), change.id, false)
    set_membership(game_key('finished', account), change.id, false)
  end
  for _, account in ipairs(change.members) do
    set_membership(game_key('current', account), change.id, not change.is_finished)
    set_membership(game_key('finished', account), change.id, change.is_finished)
  end
end

-- Most of a busy tick is zones with only an entry. Their owner knows their positions, so nothing is read.
local appends, zone_start, journal_start = request.appends, game_key('zone', ''), game_key('journal', '')
for index, zone in ipairs(request.appended) do
  local position, sum, entry = appends[3 * index - 2], appends[3 * index - 1], appends[3 * index]
  enqueue({'HSET', zone_start .. zone, 'sum', sum, 'position', position})
  enqueue({'XADD', journal_start .. zone, '0-' .. position, 'order', order, 'records', entry})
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
  update(player, {zone = zone, offline = offline_record and 1, lost_mail = false})
  if offline_record then
    write('HSET', player._key, 'record', offline_record)
  end
end
for _, account in ipairs(request.erased) do
  erase(player_of(account))
end
-- After the locations, so that a letter queues behind its player's own arrival.
for _, letter in ipairs(request.letters) do
  mail(unpack(letter))
end
for _, score in ipairs(request.scores) do
  write('ZADD', game_key('scores'), unpack(score))
end
for _, report in ipairs(request.reports) do
  write('RPUSH', game_key('reports'), report)
  write('LTRIM', game_key('reports'), -request.reports_kept, -1)
end
for _, change in ipairs(request.cards) do
  save_card(change)
end
for _, line in ipairs(request.ledger) do
  write('HINCRBY', game_key('ledger'), line[1], line[2])
end
for _, item in ipairs(request.set_aside) do
  write('RPUSH', game_key('set-aside'), item)
end
for _, account in ipairs(request.lost_mail) do
  if player_of(account).zone then
    update(player_of(account), {lost_mail = 1})
  end
end
for _, item in ipairs(request.cleared) do
  write('LREM', game_key('set-aside'), 1, item)
end
for _, receipt in ipairs(request.receipts) do
  -- As long as its order is open, since a repeat of that must find it.
  local kept_ms = math.max(request.receipt_ms, read('PTTL', key('posted', receipt[1])))
  write('SET', key('receipt', receipt[1]), receipt[2], 'PX', kept_ms)
end
update(shard, {sequence = request.sequence, players = request.players})
return {'ok'}
