#!lua
--include admission
--include closing
-- `holder` names one connection. It makes a repeat harmless, and tells an older connection that it lost.
local SPARE_RESUMES_PER_MINUTE = 10

local function sign_up()
  if redis.call('HEXISTS', key('names'), request.name_key) + redis.call('HEXISTS', key('names'), request.look) > 0 then
    return nil, {'name_taken'}
  end
  local wait_s = request.address and spend('signups', request.address, request.signups, HOUR_S)
  if wait_s then
    return nil, {request.signups == 0 and 'no_signups' or 'too_many_signups', wait_s}
  end
  local account = tostring(redis.call('HINCRBY', world_key, 'accounts', 1))
  redis.call('HSET', key('names'), request.name_key, account, request.look, account)
  redis.call('HSET', key('account', account), 'name', request.name, 'name_key', request.name_key)
  if request.look ~= request.name_key then
    redis.call('HSET', key('account', account), 'look', request.look)
    redis.call('HINCRBY', world_key, 'looks', 1)
  end
  if request.tag then
    redis.call('HSET', key('account', account), 'tag', request.tag)
    redis.call('SADD', key('tagged', request.tag), account)
  end
  return account
end

local function accept_password()
  local account = request.proven_account
  -- The password may have been changed while the gateway was checking it.
  if redis.call('HGET', key('account', account), 'password') ~= request.proven_hash then
    return nil, {'wrong_password'}
  end
  return account
end

local function add_token(account)
  local tokens = tokens_of(account)
  if #tokens >= request.max_tokens then
    table.sort(tokens, function(a, b) return a.used < b.used or (a.used == b.used and a.hash < b.hash) end)
    drop_token(account, tokens[1].hash)
    alert_gateways(account)
  end
  redis.call('HSET', key('tokens'), request.token_hash, account)
end

if redis.call('HEXISTS', key('games'), request.game) == 0 then
  return {redis.call('EXISTS', key('games')) == 1 and 'unknown_game' or 'not_started'}
end
local account = redis.call('HGET', key('tokens'), request.token_hash)
-- A login by password was counted before its password was checked.
local wait_s = not request.proven_account and spend_login()
-- Whatever others at their address do, a player who was cut off gets back in.
if wait_s and not (account and request.login and not spend('resumes', account, SPARE_RESUMES_PER_MINUTE, MINUTE_S)) then
  return {'too_many_logins', wait_s}
end
local is_new_token, refusal = not account, {'bad_token'}
if is_new_token and request.name then
  account, refusal = sign_up()
elseif is_new_token and request.proven_account then
  account, refusal = accept_password()
end
if account then
  refusal = bar_to(account)
end
if refusal then
  return refusal
end

local name, password = unpack(redis.call('HMGET', key('account', account), 'name', 'password'))
local player = game_key('player', account)
local login, holder, zone, evicted = unpack(redis.call('HMGET', player, 'login', 'holder', 'zone', 'evicted'))
-- A login that is newer than the stored one was lost in a rollback, and still counts.
if request.login and tonumber(request.login) < tonumber(login or 0) then
  return {'replaced'}
elseif evicted and (request.login or holder == request.holder) then
  return {'evicted', cmsgpack.unpack(evicted)}
elseif evicted then
  redis.call('HDEL', player, 'evicted')
end
if is_new_token then
  add_token(account)
end
redis.call('HSET', key('account', account), 'token:' .. request.token_hash, request.now)
remember_address(account)
if not password then
  redis.call('ZADD', key('guests'), request.now, account)
end
if holder ~= request.holder then
  login = request.login or string.format('%d', (login or 0) + 1)
  redis.call('HSET', player, 'holder', request.holder, 'login', login)
end
if not zone then
  redis.call('HSET', player, 'zone', request.door)
  post(request.door, account, name, '')
end
return {'ok', {account, name, login, password and 0 or 1}}
