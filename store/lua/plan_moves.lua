#!lua
if is_fenced() then
  return {'fenced'}
end
for _, move in ipairs(request.moves) do
  local zone, source, target = unpack(move)
  local is_pinned = redis.call('EXISTS', game_key('pin', zone)) > redis.call('HEXISTS', game_key('shard', source), 'cordoned')
  if owner_of(zone) == source and not is_pinned then
    redis.call('HSET', game_key('moves'), zone, target)
  end
end
return {'ok'}
