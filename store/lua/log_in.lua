#!lua
-- `holder` names one connection. It makes a repeat harmless, and tells an older connection that it lost.
if redis.call('HEXISTS', key('games'), request.game) == 0 then
  return {redis.call('EXISTS', key('games')) == 1 and 'unknown_game' or 'not_started'}
end
local account = redis.call('HGET', key('tokens'), request.token_hash)
if not account then
  if not request.name then
    return {'bad_token'}
  elseif redis.call('HEXISTS', key('names'), request.name_key) == 1 then
    return {'name_taken'}
  end
  account = tostring(redis.call('HINCRBY', world_key, 'accounts', 1))
  redis.call('HSET', key('tokens'), request.token_hash, account)
  redis.call('HSET', key('names'), request.name_key, account)
  redis.call('HSET', key('account', account), 'name', request.name, 'token:' .. request.token_hash, 1)
end
local name = redis.call('HGET', key('account', account), 'name')
local player = game_key('player', account)
local login, holder, zone = unpack(redis.call('HMGET', player, 'login', 'holder', 'zone'))
-- A login that is newer than the stored one was lost in a rollback, and still counts.
if request.login and tonumber(request.login) < tonumber(login or 0) then
  return {'replaced'}
end
if holder ~= request.holder then
  login = request.login or string.format('%d', (login or 0) + 1)
  redis.call('HSET', player, 'holder', request.holder, 'login', login)
end
if not zone then
  redis.call('HSET', player, 'zone', request.door)
  post(request.door, account, name, '')
end
return {'ok', {account, name, login}}
