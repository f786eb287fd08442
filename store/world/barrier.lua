#!lua flags=allow-oom
--needs world
-- WAIT covers a connection's own writes. After this one, that is all which the connection may have read too.
write('HSET', world_key, 'barrier', '')
return {'ok'}
