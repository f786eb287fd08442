#!lua flags=no-writes
return {'ok', {world.id, world.epoch, read('HGET', world_key, 'secret')}}
