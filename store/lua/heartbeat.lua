#!lua flags=allow-oom
if is_fenced() then
  return {'fenced'}
end
local shard = game_key('shard', request.incarnation)
redis.call('HINCRBY', shard, 'heartbeat', 1)
redis.call('HSET', shard, 'loads', request.loads)
if request.draining then
  redis.call('HSET', shard, 'draining', 1)
end
local members = {}
for _, incarnation in ipairs(sorted_members(game_key('shards'))) do
  table.insert(members, {incarnation, unpack(redis.call('HMGET', game_key('shard', incarnation), 'heartbeat', 'draining', 'loads', 'cordoned'))})
end
return {'ok', {members, redis.call('HLEN', game_key('moves'))}}
