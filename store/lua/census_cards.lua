#!lua flags=no-writes
return {'ok', read('HSCAN', game_key('cards'), request.cursor, 'COUNT', request.page)}
