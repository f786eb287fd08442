-- Goes before every script. The one argument is a msgpack map, and KEYS[1] is the world's key, whose
-- hash tag all other keys share. Numbers that may be long travel as strings, since Lua would round them.
local request = cmsgpack.unpack(ARGV[1])
local world_key = KEYS[1]
local prefix = string.match(world_key, '^.*}') .. ':'

local function key(...)
  return prefix .. table.concat({...}, ':')
end

-- A tick makes hundreds of these, so they take no table.
local function game_key(kind, id)
  if id then
    return prefix .. 'game:' .. request.game .. ':' .. kind .. ':' .. id
  end
  return prefix .. 'game:' .. request.game .. ':' .. kind
end

local function owner_of(zone)
  return redis.call('HGET', game_key('owners'), zone)
end

-- The owners of several zones, in their order, by one call for each thousand.
local function owners_of(zones)
  local owners = {}
  for first = 1, #zones, 1000 do
    local found = redis.call('HMGET', game_key('owners'), unpack(zones, first, math.min(first + 999, #zones)))
    for index = 1, #found do
      owners[first + index - 1] = found[index]
    end
  end
  return owners
end

local function column(rows, name)
  local values = {}
  for index = 1, #rows do
    values[index] = rows[index][name]
  end
  return values
end

-- Whether the caller is no longer a shard of this world.
local function is_fenced()
  return redis.call('HGET', world_key, 'epoch') ~= request.epoch
    or redis.call('SISMEMBER', game_key('shards'), request.incarnation) == 0
end

local function post(zone, account, name, body)
  redis.call('XADD', game_key('inbox', zone), '0-*', 'account', account, 'name', name, 'body', body)
  redis.call('SADD', game_key('called'), zone)
end

local function uncall_if_answered(zone)
  if redis.call('XLEN', game_key('inbox', zone)) == 0 then
    redis.call('SREM', game_key('called'), zone)
  end
end

-- Moves an offline player into the inbox of the zone that they left. Returns the zone they are in.
local function wake(account)
  local player = game_key('player', account)
  local zone, record = unpack(redis.call('HMGET', player, 'zone', 'record'))
  if record then
    post(zone, account, '', record)
    redis.call('HDEL', player, 'record')
  end
  -- Even a newcomer may have letters.
  if zone then
    for _, body in ipairs(redis.call('LRANGE', game_key('mailbox', account), 0, -1)) do
      post(zone, account, '', body)
    end
    redis.call('DEL', game_key('mailbox', account))
  end
  return zone
end

-- Posts to the zone that a player is in. Returns whether they are online.
local function mail(account, body, is_kept)
  local player = game_key('player', account)
  local zone = redis.call('HGET', player, 'zone')
  if zone and redis.call('HEXISTS', player, 'record') == 0 then
    post(zone, account, '', body)
    return true
  end
  if zone and is_kept then
    redis.call('RPUSH', game_key('mailbox', account), body)
  end
  return false
end

local function name_of(account)
  return redis.call('HGET', key('account', account), 'name') or ''
end

local function party_of(account)
  return redis.call('HGET', game_key('party-of'), account)
end

local function disown(zone)
  redis.call('HDEL', game_key('owners'), zone)
  redis.call('HDEL', game_key('moves'), zone)
end

-- Ends an incarnation. Its zones then want an owner, who will log out the players left in them.
local function void(incarnation)
  local owners = redis.call('HGETALL', game_key('owners'))
  for index = 1, #owners, 2 do
    if owners[index + 1] == incarnation then
      disown(owners[index])
      redis.call('SADD', game_key('called'), owners[index])
    end
  end
  redis.call('SREM', game_key('shards'), incarnation)
  redis.call('DEL', game_key('shard', incarnation))
end

local function sorted_members(set)
  local members = redis.call('SMEMBERS', set)
  table.sort(members)
  return members
end

-- A zone's head, the positions of its checkpoint and of its journal's end, and the entries that follow
-- `position`, or the checkpoint if that is earlier and `from_checkpoint` is set.
local function read_zone(zone, position, from_checkpoint)
  local head, checkpoint, last = unpack(redis.call('HMGET', game_key('zone', zone), 'head', 'checkpoint', 'position'))
  checkpoint, last = tonumber(checkpoint) or 0, tonumber(last) or 0
  position = math.min(position or last, from_checkpoint and checkpoint or last)
  return {head, checkpoint, last, redis.call('XRANGE', game_key('journal', zone), string.format('(0-%d', position), '+')}
end

local function read_parts(zone, parts)
  local found = {}
  for index, part in ipairs(parts) do
    found[index] = redis.call('HGET', game_key('zone', zone), 'part:' .. part)
  end
  return found
end
