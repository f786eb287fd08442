#!lua flags=no-writes
local shards = {}
for _, incarnation in ipairs(sorted_members(game_key('shards'))) do
  table.insert(shards, {incarnation, unpack(redis.call('HMGET', game_key('shard', incarnation), 'id', 'players', 'draining', 'cordoned', 'loads'))})
end
local overdue = {}
for _, zone in ipairs(redis.call('ZRANGE', game_key('alarms'), 0, request.now_s, 'BYSCORE', 'LIMIT', 0, request.page)) do
  overdue[#overdue + 1] = not owner_of(zone) and zone or nil
end
return {'ok', {
  shards,
  overdue,
  redis.call('HGETALL', game_key('ledger')),
  redis.call('LLEN', game_key('set-aside')),
  redis.call('HLEN', key('names')) - (redis.call('HGET', world_key, 'looks') or 0),
  redis.call('ZCARD', key('guests')),
}}
