#!lua flags=allow-oom
if world.epoch ~= request.epoch then
  return {'fenced'}
end
local others = sorted_members(game_key('shards'))
for _, incarnation in ipairs(others) do
  if shard_of(incarnation).nonce == request.nonce then
    return {'ok', incarnation}
  end
end
for _, incarnation in ipairs(others) do
  if request.restarted and shard_of(incarnation).id == request.id then
    end_incarnation(incarnation)
  end
end
local incarnation
repeat
  incarnation = text(count('incarnations'))
until read('EXISTS', game_key('shard', incarnation), game_key('journal', incarnation)) == 0
write('SADD', game_key('shards'), incarnation)
update(shard_of(incarnation), {
  id = request.id, address = request.address, nonce = request.nonce,
  sequence = 0, players = 0, heartbeat = 0, draining = 0, [keys.WEIGHTS] = '{}',
})
return {'ok', incarnation}
