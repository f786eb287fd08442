#!lua
if is_fenced() then
  return {'fenced'}
end
for _, move in ipairs(request.moves) do
  local zone, source, target = unpack(move)
  local is_pinned = read('EXISTS', game_key('pin', zone)) == 1 and not shard_of(source).cordoned
  if owner_of(zone) == source and not is_pinned and read('HGET', game_key('moves'), zone) ~= source then
    write('HSET', game_key('moves'), zone, target)
  end
end
return {'ok'}
