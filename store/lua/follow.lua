#!lua
local player = game_key('player', request.account)
local epoch, secret = unpack(redis.call('HMGET', world_key, 'epoch', 'secret'))
local holder, login, evicted = unpack(redis.call('HMGET', player, 'holder', 'login', 'evicted'))
local name, closed, token =
  unpack(redis.call('HMGET', key('account', request.account), 'name', 'closed', 'token:' .. request.token_hash))
if closed then
  return {'closed'}
elseif evicted then
  return {'evicted', cmsgpack.unpack(evicted)}
elseif holder ~= request.holder or not name then
  return {tonumber(login or 0) > request.login and 'replaced' or 'superseded'}
elseif not token then
  return {'revoked'}
end
local owner = not request.only_check and owner_of(wake(request.account))
if not owner then
  return {'ok', false}
end
local address = redis.call('HGET', game_key('shard', owner), 'address')
return {'ok', {address, secret, epoch, owner, redis.call('HINCRBY', player, 'attachment', 1)}}
