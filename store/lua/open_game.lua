#!lua flags=allow-oom
redis.call('HSETNX', key('games'), request.game, request.settings)
return {'ok', redis.call('HGET', key('games'), request.game)}
