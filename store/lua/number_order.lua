#!lua
return {'ok', redis.call('HINCRBY', world_key, 'orders', 1)}
