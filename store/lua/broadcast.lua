#!lua
-- A player is in a zone that has an owner, or ahead of this message in the inbox of one that is called.
local order_key = key('order', request.key)
local earlier, heard_by = unpack(read('HMGET', order_key, 'receipt', 'players'))
if earlier then
  return {'ok', {earlier, heard_by}}
end
local players = 0
for game, body in pairs(request.bodies) do
  request.game = game
  local shards, reached = read('SMEMBERS', game_key('shards')), {[request.door] = true}
  for _, incarnation in ipairs(shards) do
    players = players + shard_of(incarnation).players
  end
  for _, zones in ipairs(#shards > 0 and {read('HKEYS', game_key('owners')), sorted_members(game_key('called'))} or {}) do
    for _, zone in ipairs(zones) do
      if not reached[zone] then
        reached[zone] = true
        post(zone, '0', '', body)
      end
    end
  end
end
write('HSET', order_key, 'receipt', request.receipt, 'players', players)
write('PEXPIRE', order_key, request.closed_ms)
return {'ok', {request.receipt, players}}
