#!lua
if is_fenced() then
  return {'fenced'}
end
for _, move in ipairs(request.moves) do
  local zone, source, target = unpack(move)
  if owner_of(zone) == source then
    redis.call('HSET', game_key('moves'), zone, target)
  end
end
return {'ok'}
