#!lua
local current = redis.call('HGET', game_key('content'), 'current')
if current == request.hash then
  return {'ok'}
elseif current ~= request.old then
  return {'overtaken'}
end
for name, text in pairs(request.files) do
  redis.call('HSET', game_key('content', request.hash), name, text)
end
-- It counts as a commit, so that a claim can tell whether its poll came before.
redis.call('HSET', game_key('content'), 'current', request.hash,
  'commit', redis.call('HINCRBY', world_key, 'commits', 1),
  'incarnation', redis.call('HGET', world_key, 'incarnations') or 0)
redis.call('DEL', game_key('content', current))
return {'ok'}
