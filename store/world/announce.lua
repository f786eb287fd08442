#!lua flags=allow-oom
for _, id in ipairs(read('SMEMBERS', key('processes'))) do
  if read('EXISTS', key('process', id)) == 0 then
    write('SREM', key('processes'), id)
  end
end
write('SADD', key('processes'), request.id)
write('SET', key('process', request.id), request.description, 'PX', request.lifetime_ms)
return {'ok'}
