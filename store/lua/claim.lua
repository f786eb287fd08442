#!lua
if is_fenced() then
  return {'fenced'}
end
local owner = owner_of(request.zone)
if owner and owner ~= request.incarnation then
  return {'taken'}
end
redis.call('HSET', game_key('owners'), request.zone, request.incarnation)
uncall_if_answered(request.zone)
local head, checkpoint, position =
  unpack(redis.call('HMGET', game_key('zone', request.zone), 'head', 'checkpoint', 'position'))
local journal = {}
for _, entry in ipairs(redis.call('XRANGE', game_key('journal', request.zone), '(0-' .. (checkpoint or 0), '+')) do
  table.insert(journal, entry[2][2])
end
return {'ok', {head, journal, (position or 0) - (checkpoint or 0)}}
