#!lua flags=no-writes
return {'ok', {read('HGETALL', game_key('map', request.account)), read('HGETALL', game_key('landmarks', request.account))}}
