#!lua
-- The zone's owner has the last word, since a match may start while this message waits.
local due = redis.call('ZRANGE', game_key('idle'), '-inf', request.before_s, 'BYSCORE', 'LIMIT', 0, request.batch)
for _, id in ipairs(due) do
  post(request.card_prefix .. id, 0, '', request.body)
  redis.call('ZREM', game_key('idle'), id)
end
return {'ok', #due}
