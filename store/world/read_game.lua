#!lua flags=no-writes
return {'ok', read('HGET', key('games'), request.game) or (read('EXISTS', game_key('ledger')) == 1 and '')}
