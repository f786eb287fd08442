#!lua flags=allow-oom
write('RPUSH', key('admin-log'), request.entry)
write('LTRIM', key('admin-log'), -request.kept, -1)
return {'ok'}
