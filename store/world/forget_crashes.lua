#!lua flags=allow-oom
write('DEL', game_key('crashes'))
return {'ok', read('ZCARD', game_key('crashes'))}
