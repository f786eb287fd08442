#!lua flags=allow-oom
write('DEL', game_key('crashes'))
return {'ok'}
