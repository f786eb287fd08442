#!lua flags=no-writes
local current = read('HGET', game_key('content'), 'current') or (read('EXISTS', game_key('ledger')) == 1 and '')
return {'ok', current and {current, unpack(read('HGETALL', game_key('content', current)))}}
