#!lua flags=allow-oom
if is_fenced() then
  return {'fenced'}
end
local me = shard_of(request.incarnation)
update(me, {heartbeat = me.heartbeat + 1, [keys.WEIGHTS] = request.weights, draining = request.draining and 1 or nil})
local peers = {}
for index, incarnation in ipairs(sorted_members(game_key('shards'))) do
  local shard = shard_of(incarnation)
  peers[index] = {incarnation, shard.id, shard.heartbeat, shard.draining, shard[keys.WEIGHTS], shard.cordoned or false}
end
return {'ok', {peers, read('HLEN', game_key('moves'))}}
