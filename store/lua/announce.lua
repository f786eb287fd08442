#!lua flags=allow-oom
for _, id in ipairs(redis.call('SMEMBERS', key('processes'))) do
  if redis.call('EXISTS', key('process', id)) == 0 then
    redis.call('SREM', key('processes'), id)
  end
end
redis.call('SADD', key('processes'), request.id)
redis.call('SET', key('process', request.id), request.description, 'PX', request.lifetime_ms)
return {'ok'}
