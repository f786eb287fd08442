#!lua flags=no-writes
--include door
return {'ok', door_reply()}
