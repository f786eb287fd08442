#!lua flags=allow-oom
if redis.call('HGET', world_key, 'epoch') ~= request.epoch then
  return {'fenced'}
end
local others = sorted_members(game_key('shards'))
for _, incarnation in ipairs(others) do
  if redis.call('HGET', game_key('shard', incarnation), 'nonce') == request.nonce then
    return {'ok', incarnation}
  end
end
for _, incarnation in ipairs(others) do
  if request.restarted and redis.call('HGET', game_key('shard', incarnation), 'id') == request.id then
    void(incarnation)
  end
end
local incarnation = tostring(redis.call('HINCRBY', world_key, 'incarnations', 1))
redis.call('SADD', game_key('shards'), incarnation)
redis.call('HSET', game_key('shard', incarnation),
  'id', request.id, 'address', request.address, 'nonce', request.nonce,
  'sequence', 0, 'players', 0, 'heartbeat', 0, 'draining', 0, 'loads', '{}')
return {'ok', incarnation}
