#!lua flags=no-writes
local processes, shards = {}, {}
for _, id in ipairs(redis.call('SMEMBERS', key('processes'))) do
  local description = redis.call('GET', key('process', id))
  if description then
    table.insert(processes, {description, redis.call('PTTL', key('process', id))})
  end
end
for _, incarnation in ipairs(redis.call('SMEMBERS', game_key('shards'))) do
  table.insert(shards, {incarnation, unpack(redis.call('HMGET', game_key('shard', incarnation), 'id', 'players'))})
end
return {'ok', {processes, shards, redis.call('HGETALL', game_key('owners'))}}
