#!lua
--include authentication
--include door
--include new_account
--include revocation
-- `holder` names one connection. It makes this idempotent, and tells an older connection that it lost.

local function sign_up()
  if is_name_taken() then
    return nil, {'name_taken'}
  end
  local wait_s = request.address and spend('signups', request.address, request.signups, HOUR_S)
  if wait_s then
    return nil, {request.signups == 0 and 'no_signups' or 'too_many_signups', wait_s}
  end
  return create_account()
end

local function accept_password()
  local account = request.proven_account
  -- The password may have been changed while the gateway was checking it.
  if account_of(account).password ~= request.proven_hash then
    return nil, {'wrong_password'}
  end
  return account
end

local function add_token(account)
  local tokens = tokens_of(account)
  if #tokens >= limits.MAX_TOKENS then
    table.sort(tokens, function(a, b) return a.used < b.used or (a.used == b.used and a.hash < b.hash) end)
    drop_token(account, tokens[1].hash)
    notify_gateways(account)
  end
  write('HSET', key('tokens'), request.token_hash, account)
end

if read('HEXISTS', key('games'), request.game) == 0 then
  return {read('EXISTS', key('games')) == 1 and 'unknown_game' or 'not_started'}
end
local account = read('HGET', key('tokens'), request.token_hash)
-- The index has no checksum, and a flipped bit must not open another's account.
if account and read('HEXISTS', key('account', account), 'token:' .. request.token_hash) == 0 then
  return {'damaged'}
end
-- Before all else, so that nobody is told that their token is bad, and a crowd uses up no address's logins.
local closed = door_refusal(request.proven_account or account)
if closed then
  return closed
end
-- A login by password was counted before its password was checked.
local wait_s = not request.proven_account and spend_login()
-- Whatever others at their address do, a player who was cut off gets back in.
if wait_s and not (account and request.login and not spend('resumes', account, limits.SPARE_RESUMES_PER_MINUTE, MINUTE_S)) then
  return {'too_many_logins', wait_s}
end
-- A client chooses its new token, so one that is known makes this a repeat, but only for that very account.
if account and (request.proven_account or request.name) and account ~= (request.proven_account or account_named(request.name_key)) then
  return {'token_in_use'}
end
local is_new_token, refusal = not account, {'bad_token'}
if is_new_token and request.name then
  account, refusal = sign_up()
elseif is_new_token and request.proven_account then
  account, refusal = accept_password()
end
if account then
  refusal = login_refusal(account)
end
if refusal then
  return refusal
end

local fields, player = account_of(account), player_of(account)
if player.damaged then
  return {'damaged'}
-- A login that is newer than the stored one was lost in a rollback, and still counts.
elseif request.login and tonumber(request.login) < tonumber(player.login or 0) then
  return {'replaced'}
elseif player.evicted and (request.login or player.holder == request.holder) then
  return {'evicted', cmsgpack.unpack(player.evicted)}
end
if is_new_token then
  add_token(account)
end
write('HSET', fields._key, 'token:' .. request.token_hash, request.now)
remember_address(account)
if not fields.password then
  write('ZADD', key('guests'), request.now, account)
end
if not player.zone then
  post(request.entry_zone, account, fields.name, '')
end
update(player, {
  evicted = false,
  holder = request.holder,
  login = player.holder ~= request.holder and (request.login or (player.login or 0) + 1) or nil,
  zone = player.zone or request.entry_zone,
})
return {'ok', {account, fields.name, player.login, fields.password and 0 or 1, door_reply()}}
