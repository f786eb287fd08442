#!lua flags=no-writes
local account = redis.call('HGET', key('names'), request.name_key)
return account and {'ok', account} or {'unknown_player'}
