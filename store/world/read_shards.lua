#!lua flags=no-writes
local shards = {}
for _, game in ipairs(request.games) do
  request.game = game
  for _, incarnation in ipairs(sorted_members(game_key('shards'))) do
    local shard = shard_of(incarnation)
    table.insert(shards, {game, incarnation, shard.id, shard.address})
  end
end
return {'ok', {read('HGET', world_key, 'secret'), world.epoch, shards}}
