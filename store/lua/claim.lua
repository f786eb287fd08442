#!lua
if is_fenced() then
  return {'fenced'}
end
local owner = owner_of(request.zone)
local released = tonumber(redis.call('HGET', game_key('zone', request.zone), 'released')) or 0
local reloaded = tonumber(redis.call('HGET', game_key('content'), 'commit')) or 0
if (owner and owner ~= request.incarnation) or math.max(released, reloaded) > request.as_of then
  return {'taken'}
end
redis.call('HSET', game_key('owners'), request.zone, request.incarnation)
redis.call('PERSIST', game_key('zone', request.zone))
uncall_if_answered(request.zone)
return {'ok', read_zone(request.zone, nil, true)}
