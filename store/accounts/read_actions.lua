#!lua flags=no-writes
return {'ok', read('LRANGE', key('admin-log'), -request.count, -1)}
