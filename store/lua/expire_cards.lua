#!lua
-- The zone's owner has the last word, since a match may start while this message waits.
local due = read('ZRANGE', game_key('idle'), '-inf', request.before_s, 'BYSCORE', 'LIMIT', 0, request.batch)
for _, id in ipairs(due) do
  post(request.card_prefix .. id, '0', '', request.body)
  write('ZREM', game_key('idle'), id)
end
return {'ok', #due}
