#!lua flags=no-writes
return {'ok', {redis.call('HGET', world_key, 'format'), redis.call('HGET', key('games'), request.game)}}
