-- Goes before every script. The one argument is a msgpack map, and KEYS[1] is the world's key, whose
-- hash tag all other keys share. Numbers that may be long travel as strings, since Lua would round them.
local request = cmsgpack.unpack(ARGV[1])
local world_key = KEYS[1]
local prefix = string.match(world_key, '^.*}') .. ':'

local function key(...)
  return prefix .. table.concat({...}, ':')
end

local function game_key(...)
  return key('game', request.game, ...)
end

local function owner_of(zone)
  return redis.call('HGET', game_key('owners'), zone)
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
  return zone
end

-- Ends an incarnation. Its zones then want an owner, who will log out the players left in them.
local function void(incarnation)
  local owners = redis.call('HGETALL', game_key('owners'))
  for index = 1, #owners, 2 do
    if owners[index + 1] == incarnation then
      redis.call('HDEL', game_key('owners'), owners[index])
      redis.call('SADD', game_key('called'), owners[index])
    end
  end
  redis.call('SREM', game_key('shards'), incarnation)
  redis.call('DEL', game_key('shard', incarnation))
end

-- The zones that want an owner, and the first messages of the caller's own zones.
local function mail()
  local wanted, inboxes = {}, {}
  local called = redis.call('SMEMBERS', game_key('called'))
  table.sort(called)
  for _, zone in ipairs(called) do
    local owner = owner_of(zone)
    if not owner then
      table.insert(wanted, zone)
    elseif owner == request.incarnation then
      table.insert(inboxes, {zone, redis.call('XRANGE', game_key('inbox', zone), '-', '+', 'COUNT', request.mail_limit)})
    end
  end
  return {wanted, inboxes}
end
