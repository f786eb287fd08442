#!lua flags=no-writes
return {'ok', redis.call('LRANGE', key('admin-log'), -request.count, -1)}
