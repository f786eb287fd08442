#!lua flags=no-writes
return {'ok', read('LRANGE', game_key('content-history'), 0, -1)}
