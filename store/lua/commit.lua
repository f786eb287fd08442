#!lua
-- Redis keeps the writes of a script that fails halfway, so every check comes before the first write.
if is_fenced() then
  return {'fenced'}
end
local shard = game_key('shard', request.incarnation)
local last = tonumber(redis.call('HGET', shard, 'sequence'))
if request.sequence == last then
  return {'ok'}
elseif request.sequence ~= last + 1 then
  return {'out_of_order'}
end
for _, owner in ipairs(owners_of(column(request.zones, 'id'))) do
  if owner ~= request.incarnation then
    return {'not_owner'}
  end
end

-- Lets a watcher replay the journals of several zones in the order that they were written.
local order = redis.call('HINCRBY', world_key, 'commits', 1)

local function is_empty(saved)
  local bookkeeping = redis.call('HEXISTS', saved, 'head') + redis.call('HEXISTS', saved, 'checkpoint') + 1
  return redis.call('HLEN', saved) == bookkeeping
end

local function release(zone)
  disown(zone.id)
  redis.call('HSET', game_key('zone', zone.id), 'released', order)
  if not zone.heir and is_empty(game_key('zone', zone.id)) then
    -- Nothing is saved here, as when a match has expired, or a link leads to one that does not exist.
    redis.call('HDEL', game_key('zone', zone.id), 'head', 'checkpoint')
    redis.call('PEXPIRE', game_key('zone', zone.id), request.empty_zone_ms)
    if redis.call('XLEN', game_key('inbox', zone.id)) == 0 then
      redis.call('DEL', game_key('inbox', zone.id))
    end
    return
  elseif not zone.heir then
    local checkpoint = redis.call('HGET', game_key('zone', zone.id), 'checkpoint') or 0
    redis.call('XTRIM', game_key('journal', zone.id), 'MINID', string.format('0-%d', checkpoint + 1))
    return
  end
  if redis.call('HGET', game_key('shard', zone.heir), 'draining') == '0' then
    redis.call('HSET', game_key('owners'), zone.id, zone.heir)
  end
  redis.call('SADD', game_key('called'), zone.id)
end

local function save_zone(zone)
  local saved, journal = game_key('zone', zone.id), game_key('journal', zone.id)
  if zone.entry then
    local position = redis.call('HINCRBY', saved, 'position', 1)
    redis.call('XADD', journal, string.format('0-%d', position), 'order', order, 'records', zone.entry)
  end
  if zone.head then
    redis.call('HSET', saved, 'head', zone.head, 'checkpoint', redis.call('HGET', saved, 'position') or 0)
    for _, part in ipairs(zone.parts) do
      if part[2] == '' then
        redis.call('HDEL', saved, 'part:' .. part[1])
      else
        redis.call('HSET', saved, 'part:' .. part[1], part[2])
      end
    end
    redis.call('XTRIM', journal, 'MAXLEN', request.journal_tail)
  end
  if zone.consumed then
    redis.call('XTRIM', game_key('inbox', zone.id), 'MINID', string.format('0-%d', zone.consumed + 1))
    uncall_if_answered(zone.id)
  end
  if zone.alarm_s == 0 then
    redis.call('ZREM', game_key('alarms'), zone.id)
  elseif zone.alarm_s then
    redis.call('ZADD', game_key('alarms'), zone.alarm_s, zone.id)
  end
  if zone.release then
    release(zone)
  end
end

local function set_membership(set, id, is_member)
  if is_member then
    redis.call('ZADD', set, order, id)
  else
    redis.call('ZREM', set, id)
  end
end

local function save_card(change)
  if change.card then
    redis.call('HSET', game_key('cards'), change.id, change.card)
  else
    redis.call('HDEL', game_key('cards'), change.id)
  end
  set_membership(game_key('listed'), change.id, change.is_listed)
  if change.idle_since_s > 0 then
    redis.call('ZADD', game_key('idle'), change.idle_since_s, change.id)
  else
    redis.call('ZREM', game_key('idle'), change.id)
  end
  for _, account in ipairs(change.former_members) do
    set_membership(game_key('current', account), change.id, false)
    set_membership(game_key('finished', account), change.id, false)
  end
  for _, account in ipairs(change.members) do
    set_membership(game_key('current', account), change.id, not change.is_finished)
    set_membership(game_key('finished', account), change.id, change.is_finished)
    redis.call('ZREMRANGEBYRANK', game_key('finished', account), 0, -request.finished_cards_kept - 1)
  end
end

redis.call('HSET', shard, 'sequence', request.sequence, 'players', request.players)
for _, zone in ipairs(request.zones) do
  save_zone(zone)
end
for _, message in ipairs(request.messages) do
  post(unpack(message))
end
for _, location in ipairs(request.locations) do
  local account, zone, record = unpack(location)
  redis.call('HSET', game_key('player', account), 'zone', zone)
  if record then
    redis.call('HSET', game_key('player', account), 'record', record)
  end
end
for _, account in ipairs(request.erased) do
  redis.call('DEL', game_key('player', account))
end
-- After the locations, so that a letter queues behind its player's own arrival.
for _, letter in ipairs(request.letters) do
  mail(unpack(letter))
end
for _, score in ipairs(request.scores) do
  redis.call('ZADD', game_key('scores'), unpack(score))
end
for _, report in ipairs(request.reports) do
  redis.call('RPUSH', game_key('reports'), report)
  redis.call('LTRIM', game_key('reports'), -request.reports_kept, -1)
end
for _, change in ipairs(request.cards) do
  save_card(change)
end
for _, line in ipairs(request.ledger) do
  redis.call('HINCRBY', game_key('ledger'), line[1], line[2])
end
for _, item in ipairs(request.set_aside) do
  redis.call('RPUSH', game_key('set-aside'), item)
end
for _, receipt in ipairs(request.receipts) do
  redis.call('SET', key('receipt', receipt[1]), receipt[2], 'PX', request.receipt_ms)
end
return {'ok'}
