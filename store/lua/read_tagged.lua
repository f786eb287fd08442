#!lua flags=no-writes
return {'ok', read('SMEMBERS', key('tagged', request.tag))}
