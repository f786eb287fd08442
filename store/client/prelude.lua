-- What most scripts share. Numbers that may be long travel as strings, since Lua would round them.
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

local function account_of(account)
  return record('account', prefix .. 'account:' .. account)
end

local function player_of(account)
  return record('player', game_key('player', account))
end

local function zone_of(zone)
  return record('zone', game_key('zone', zone))
end

-- The index has no checksum, so the account must agree with it.
local function account_named(name_key)
  local account = read('HGET', key('names'), name_key)
  local fields = account and account_of(account)
  return fields and (fields.name_key == name_key or fields.look == name_key or fields.damaged) and account
end

local function sorted_members(set)
  local members = read('SMEMBERS', set)
  table.sort(members)
  return members
end

local live_by_game = {}

-- The game's incarnations, as a set.
local function live()
  if not live_by_game[request.game] then
    local found = {}
    for _, incarnation in ipairs(read('SMEMBERS', game_key('shards'))) do
      found[incarnation] = true
    end
    live_by_game[request.game] = found
  end
  return live_by_game[request.game]
end

local function shard_of(incarnation)
  local shard = record('shard', game_key('shard', incarnation))
  if not shard.id and live()[incarnation] then
    damaged('record', shard._key)
  end
  return shard
end

local function owner_of(zone)
  local owner = read('HGET', game_key('owners'), zone)
  return live()[owner] and owner or false
end

-- The owners of several zones, in their order, by one call for each thousand.
local function owners_of(zones)
  local owners, is_live = {}, live()
  for first = 1, #zones, 1000 do
    local found = read('HMGET', game_key('owners'), unpack(zones, first, math.min(first + 999, #zones)))
    for index = 1, #found do
      owners[first + index - 1] = is_live[found[index]] and found[index] or false
    end
  end
  return owners
end

-- Whether the caller is no longer a shard of this world.
local function is_fenced()
  return world.epoch ~= request.epoch or not live()[request.incarnation]
end

local is_pending = {}

-- A body has its own checksum, made by `store.checksums.seal`.
local function post(zone, account, name, body)
  local inbox, sum = game_key('inbox', zone), checksum(account .. ' ' .. name)
  enqueue({'XADD', inbox, '0-*', 'account', account, 'name', name, 'body', body, 'sum', sum})
  if not is_pending[inbox] then
    is_pending[inbox] = true
    enqueue({'SADD', game_key(keys.PENDING_ZONES), zone})
  end
end

local function name_of(account)
  local fields = account_of(account)
  return not fields.damaged and fields.name or ''
end

local function disown(zone)
  write('HDEL', game_key('owners'), zone)
  write('HDEL', game_key('moves'), zone)
end

-- Ends an incarnation. Its zones go to `new_owner`, or want an owner, who will log out the players left in them.
local function end_incarnation(incarnation, new_owner)
  live()[incarnation] = nil
  local owners = read('HGETALL', game_key('owners'))
  for index = 1, #owners, 2 do
    local zone, owner = owners[index], owners[index + 1]
    if not live()[owner] then
      write('SADD', game_key(keys.PENDING_ZONES), zone)
      if new_owner and owner == incarnation then
        write('HSET', game_key('owners'), zone, new_owner)
      else
        disown(zone)
      end
    end
  end
  write('SREM', game_key('shards'), incarnation)
  write('DEL', game_key('shard', incarnation), game_key('feed', incarnation))
end
