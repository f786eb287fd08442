#!lua flags=allow-oom
if is_fenced() then
  return {'fenced'}
end
if redis.call('HGET', game_key('shard', request.suspect), 'heartbeat') ~= request.heartbeat then
  return {'alive'}
end
void(request.suspect)
return {'ok'}
