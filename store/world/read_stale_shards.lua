#!lua flags=no-writes
local last, stale = tonumber(read('HGET', game_key('content'), 'incarnation')) or 0, {}
for _, incarnation in ipairs(sorted_members(game_key('shards'))) do
  if tonumber(incarnation) <= last then
    table.insert(stale, {incarnation, shard_of(incarnation).id, shard_of(incarnation).heartbeat})
  end
end
return {'ok', stale}
