#!lua
local player = game_key('player', request.account)
if redis.call('HGET', player, 'holder') ~= request.holder then
  return {'replaced'}
end
local owner = owner_of(wake(request.account))
if not owner then
  return {'ok', false}
end
return {'ok', {redis.call('HGET', game_key('shard', owner), 'address'), redis.call('HINCRBY', player, 'attachment', 1)}}
