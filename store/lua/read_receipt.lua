#!lua flags=no-writes
return {'ok', redis.call('GET', key('receipt', request.receipt))}
