#!lua flags=no-writes
local parts = {}
for index, part in ipairs(request.parts) do
  parts[index] = redis.call('HGET', game_key('zone', request.zone), 'part:' .. part)
end
return {'ok', parts}
