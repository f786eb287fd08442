#!lua flags=allow-oom
-- Another server, or this one restarted, may lack commits that the shards remember. So none may go on.
if world.epoch and read('HGET', world_key, 'server') == request.server then
  return {'ok'}
end
write('HSET', world_key, 'server', request.server, 'epoch', request.epoch)
for _, game in ipairs(read('HKEYS', key('games'))) do
  request.game = game
  for _, incarnation in ipairs(sorted_members(game_key('shards'))) do
    end_incarnation(incarnation)
  end
end
return {'ok'}
