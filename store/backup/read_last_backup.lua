#!lua flags=no-writes
return {'ok', read('HGET', world_key, 'backup_s')}
