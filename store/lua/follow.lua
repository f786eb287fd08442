#!lua
local player = game_key('player', request.account)
local epoch, secret = unpack(redis.call('HMGET', world_key, 'epoch', 'secret'))
local holder, login = unpack(redis.call('HMGET', player, 'holder', 'login'))
if holder ~= request.holder then
  return {tonumber(login or 0) > request.login and 'replaced' or 'superseded'}
end
local owner = owner_of(wake(request.account))
if not owner then
  return {'ok', false}
end
local address = redis.call('HGET', game_key('shard', owner), 'address')
return {'ok', {address, secret, epoch, owner, redis.call('HINCRBY', player, 'attachment', 1)}}
