#!lua flags=allow-oom
write('HSET', world_key, 'backup_s', request.taken_at_s)
return {'ok'}
