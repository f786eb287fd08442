#!lua flags=allow-oom
-- A game has one shard at a time, so the newest fences the one before it.
local others = redis.call('SMEMBERS', game_key('shards'))
for _, incarnation in ipairs(others) do
  if redis.call('HGET', game_key('shard', incarnation), 'nonce') == request.nonce then
    return {'ok', incarnation}
  end
end
for _, incarnation in ipairs(others) do
  void(incarnation)
end
local incarnation = tostring(redis.call('HINCRBY', world_key, 'incarnations', 1))
redis.call('SADD', game_key('shards'), incarnation)
redis.call('HSET', game_key('shard', incarnation),
  'id', request.id, 'address', request.address, 'nonce', request.nonce, 'sequence', 0, 'players', 0)
return {'ok', incarnation}
