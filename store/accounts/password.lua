#!lua
--include authentication
--include revocation

local account = request.account or account_named(request.name_key)
local stored = account and account_of(account).password
local actions = {}

-- An attempt counts as wrong until it is forgiven, so that guesses made at once cannot pass the limit.
local function challenge()
  local strange, familiar = wrong_passwords_keys(account)
  local attempts = (request.token_hash or is_familiar(account)) and familiar or strange
  if read('SISMEMBER', attempts, request.attempt) == 0 then
    local wait_s = retry_after(attempts, read('SCARD', attempts), request.allowed, HOUR_S)
    if wait_s then
      return {'too_many_passwords', wait_s}
    end
    write('SADD', attempts, request.attempt)
    write('EXPIRE', attempts, HOUR_S, 'NX')
  end
  return {'ok', {account, stored}}
end

local function spend_request()
  local wait_s = spend('requests', account, limits.ACCOUNT_REQUESTS_PER_MINUTE, MINUTE_S)
  return wait_s and {'too_many_requests', wait_s}
end

function actions.start_login()
  local wait_s = spend_login()
  if wait_s then
    return {'too_many_logins', wait_s}
  end
  return stored and challenge() or {account and 'no_password' or 'unknown_player'}
end

function actions.start_change()
  return spend_request() or (stored and challenge()) or {'ok', {account, ''}}
end

function actions.forgive()
  if account then
    for _, attempts in ipairs({wrong_passwords_keys(account)}) do
      write('SREM', attempts, request.attempt)
    end
  end
end

function actions.change()
  if (stored or '') == request.old_hash then
    set_password(account, request.new_hash)
  elseif stored ~= request.new_hash then
    return {'wrong_password'}
  end
end

function actions.revoke()
  return spend_request() or revoke_tokens(account, request.token_hash)
end

if account and account_of(account).damaged then
  return {'damaged'}
elseif request.token_hash and read('HEXISTS', key('account', account), 'token:' .. request.token_hash) == 0 then
  return {'revoked'}
end
return actions[request.action]() or {'ok'}
