#!lua flags=no-writes
local last, followers = tonumber(redis.call('HGET', game_key('content'), 'incarnation')) or 0, {}
for _, incarnation in ipairs(sorted_members(game_key('shards'))) do
  if tonumber(incarnation) <= last then
    table.insert(followers, {incarnation, unpack(redis.call('HMGET', game_key('shard', incarnation), 'id', 'heartbeat'))})
  end
end
return {'ok', followers}
