#!lua flags=allow-oom
--needs nothing
if world.format or world.id then
  return {'ok', 0}
elseif read('EXISTS', key('games'), key('names')) > 0 then
  return {'remains'}
end
write('DEL', world_key)
write('HSET', world_key, 'format', FORMAT, 'id', request.id, 'epoch', request.epoch, 'secret', request.secret)
return {'ok', 1}
