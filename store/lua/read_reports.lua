#!lua flags=no-writes
return {'ok', redis.call('LRANGE', game_key('reports'), -request.count, -1)}
