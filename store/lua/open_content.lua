#!lua flags=allow-oom
if redis.call('HSETNX', game_key('content'), 'current', request.hash) == 1 then
  for name, text in pairs(request.files) do
    redis.call('HSET', game_key('content', request.hash), name, text)
  end
end
local current = redis.call('HGET', game_key('content'), 'current')
return {'ok', {current, unpack(redis.call('HGETALL', game_key('content', current)))}}
