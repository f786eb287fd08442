#!lua flags=allow-oom
if is_fenced() then
  return {'fenced'}
end
local owners = redis.call('HGETALL', game_key('owners'))
for index = 1, #owners, 2 do
  if owners[index + 1] == request.predecessor then
    redis.call('HSET', game_key('owners'), owners[index], request.incarnation)
    redis.call('SADD', game_key('called'), owners[index])
  end
end
if redis.call('HEXISTS', game_key('shard', request.predecessor), 'cordoned') == 1 then
  redis.call('HSET', game_key('shard', request.incarnation), 'cordoned', 1)
end
void(request.predecessor)
return {'ok'}
