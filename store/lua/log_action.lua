#!lua flags=allow-oom
redis.call('RPUSH', key('admin-log'), request.entry)
redis.call('LTRIM', key('admin-log'), -request.kept, -1)
return {'ok'}
