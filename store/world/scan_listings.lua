#!lua flags=no-writes
return {'ok', read('HSCAN', game_key(keys.LISTINGS), request.cursor, 'COUNT', limits.CENSUS_PAGE)}
