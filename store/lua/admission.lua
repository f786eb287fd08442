-- What stands between a client and an account: limits on attempts, bans, and its password.
local MINUTE_S, HOUR_S = 60, 3600

-- A limit is a key that expires with its window. Returns the seconds to wait, if it is used up.
local function wait_for(limit_key, used, allowed, window_s)
  if used < allowed then
    return nil
  end
  -- A clock that was set back must not stretch the window.
  redis.call('EXPIRE', limit_key, window_s, 'LT')
  local left_s = redis.call('TTL', limit_key)
  return left_s < 0 and window_s or math.max(left_s, 1)
end

-- Counts one use, or returns the seconds to wait. Refusals are not counted, so they prolong nothing.
local function spend(kind, who, allowed, window_s)
  local counter = key('limit', kind, who)
  local wait_s = wait_for(counter, tonumber(redis.call('GET', counter) or 0), allowed, window_s)
  if not wait_s and redis.call('INCR', counter) == 1 then
    redis.call('EXPIRE', counter, window_s)
  end
  return wait_s
end

local function spend_login()
  return request.address and spend('logins', request.address, request.logins, MINUTE_S)
end

local function wrong_passwords_key(account)
  return key('limit', 'passwords', account)
end

-- The refusal for an account that is closed or banned.
local function bar_to(account)
  local closed, ends, reason = unpack(redis.call('HMGET', key('account', account), 'closed', 'ban_ends', 'ban_reason'))
  if closed then
    return {'closed'}
  elseif ends and (ends == '0' or tonumber(ends) > request.now) then
    return {'banned', {ends, reason}}
  end
end

local function set_password(account, hash)
  redis.call('HSET', key('account', account), 'password', hash)
  redis.call('ZREM', key('guests'), account)
  redis.call('DEL', wrong_passwords_key(account))
end
