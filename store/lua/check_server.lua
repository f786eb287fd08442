#!lua flags=allow-oom
-- Another server, or this one restarted, may lack commits that the shards remember. So none may go on.
local known = redis.call('HGET', world_key, 'server')
if known == request.server or redis.call('HGET', world_key, 'format') ~= request.format then
  return {'ok'}
end
redis.call('HSET', world_key, 'server', request.server, 'epoch', request.epoch)
for _, game in ipairs(redis.call('HKEYS', key('games'))) do
  request.game = game
  for _, incarnation in ipairs(redis.call('SMEMBERS', game_key('shards'))) do
    void(incarnation)
  end
end
return {'ok'}
