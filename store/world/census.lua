#!lua flags=no-writes
--include alarms
local shards = {}
for _, incarnation in ipairs(sorted_members(game_key('shards'))) do
  local shard = shard_of(incarnation)
  table.insert(shards, {incarnation, shard.id, shard.players, shard.draining == '1' or shard.cordoned or false, shard[keys.WEIGHTS]})
end
local overdue = {}
for _, zone in ipairs(due_alarms(limits.CENSUS_PAGE)) do
  overdue[#overdue + 1] = not owner_of(zone) and zone or nil
end
return {'ok', {
  shards,
  overdue,
  read('HGETALL', game_key('ledger')),
  read('HGET', game_key('content'), 'current'),
  read('LLEN', game_key(keys.QUARANTINED)),
  read('HLEN', key('names')) - counter('looks'),
  read('ZCARD', key('guests')),
}}
