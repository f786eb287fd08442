#!lua flags=allow-oom
if redis.call('EXISTS', world_key) == 0 then
  redis.call('HSET', world_key, 'format', request.format, 'epoch', request.epoch, 'secret', request.secret)
end
return {'ok', redis.call('HMGET', world_key, 'format', 'epoch', 'secret')}
