#!lua flags=no-writes
return {'ok', redis.call('SMEMBERS', key('tagged', request.tag))}
