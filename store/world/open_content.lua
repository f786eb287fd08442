#!lua flags=allow-oom
local current = read('HGET', game_key('content'), 'current')
-- Under its own hash it is written again, which repairs any damage.
if current and current ~= request.hash then
  return {'ok', {current, unpack(read('HGETALL', game_key('content', current)))}}
end
write('DEL', game_key('content', request.hash))
write('HSET', game_key('content'), 'current', request.hash)
for name, file in pairs(request.files) do
  write('HSET', game_key('content', request.hash), name, file)
end
return {'ok'}
