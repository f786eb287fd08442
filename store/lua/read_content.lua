#!lua flags=no-writes
local current = redis.call('HGET', game_key('content'), 'current')
return {'ok', current and {current, unpack(redis.call('HGETALL', game_key('content', current)))}}
