#!lua
-- The zone's owner decides, since it may be used again while this message waits.
local due = read('ZRANGE', game_key('idle'), '-inf', request.before_s, 'BYSCORE', 'LIMIT', 0, limits.LISTING_BATCH)
for _, id in ipairs(due) do
  post(request.zone_prefix .. id, '0', '', request.body)
  write('ZREM', game_key('idle'), id)
end
return {'ok', #due}
