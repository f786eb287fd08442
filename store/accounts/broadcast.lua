#!lua
-- A player is in a zone that has an owner, or ahead of this message in the inbox of one that is pending.
local action_key = key(keys.ADMIN_ACTION, request.key)
local earlier, were_online = unpack(read('HMGET', action_key, 'receipt', 'players'))
if earlier then
  return {'ok', {earlier, were_online}}
end
local players = 0
for game, body in pairs(request.bodies) do
  request.game = game
  local shards, reached = read('SMEMBERS', game_key('shards')), {[request.entry_zone] = true}
  for _, incarnation in ipairs(shards) do
    players = players + shard_of(incarnation).players
  end
  for _, zones in ipairs(#shards > 0 and {read('HKEYS', game_key('owners')), sorted_members(game_key(keys.PENDING_ZONES))} or {}) do
    for _, zone in ipairs(zones) do
      if not reached[zone] then
        reached[zone] = true
        post(zone, '0', '', body)
      end
    end
  end
end
write('HSET', action_key, 'receipt', request.receipt, 'players', players)
write('PEXPIRE', action_key, limits.CLOSED_ACTION_MS)
return {'ok', {request.receipt, players}}
