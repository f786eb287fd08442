#!lua flags=no-writes
return {'ok', read('LRANGE', game_key('reports'), -request.count, -1)}
