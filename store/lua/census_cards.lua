#!lua flags=no-writes
return {'ok', redis.call('HSCAN', game_key('cards'), request.cursor, 'COUNT', request.page)}
