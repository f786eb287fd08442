#!lua flags=allow-oom
-- An operator's choice of who owns what. The shards carry it out.
local function find_shard()
  for _, game in ipairs(request.games) do
    request.game = game
    for _, incarnation in ipairs(sorted_members(game_key('shards'))) do
      if shard_of(incarnation).id == request.id then
        return incarnation
      end
    end
  end
end

local function takes_zones(incarnation)
  local shard = shard_of(incarnation)
  return shard.draining == '0' and not shard.cordoned
end

local function has_peer(incarnation)
  for _, other in ipairs(read('SMEMBERS', game_key('shards'))) do
    if other ~= incarnation and takes_zones(other) then
      return true
    end
  end
  return false
end

local incarnation = find_shard()
if not incarnation then
  return {'unknown_shard'}
elseif request.action == 'cordon' then
  if not has_peer(incarnation) then
    return {'no_peer'}
  end
  update(shard_of(incarnation), {cordoned = 1})
  local held = 0
  for _, owner in ipairs(read('HVALS', game_key('owners'))) do
    held = held + (owner == incarnation and 1 or 0)
  end
  return {'ok', held}
elseif request.action == 'uncordon' then
  local was_cordoned = shard_of(incarnation).cordoned
  update(shard_of(incarnation), {cordoned = false})
  return {'ok', was_cordoned and 1 or 0}
end

local owner = owner_of(request.zone)
if not owner then
  return {'not_open'}
elseif not takes_zones(incarnation) then
  return {'draining'}
end
write('SET', game_key('pin', request.zone), 1, 'PX', limits.PIN_MS)
if owner == incarnation then
  write('HDEL', game_key('moves'), request.zone)
  return {'ok', 1}
end
write('HSET', game_key('moves'), request.zone, incarnation)
return {'ok', 0}
