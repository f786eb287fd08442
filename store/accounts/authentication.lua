-- The checks of a login: rate limits, bans and passwords.
local MINUTE_S, HOUR_S = 60, 3600
local DIGEST_DIGITS = 8

-- A limit is a key that expires with its window. Returns the seconds to wait, if it is used up.
local function retry_after(limit_key, used, allowed, window_s)
  if used < allowed then
    return nil
  end
  -- A clock that was set back must not stretch the window.
  write('EXPIRE', limit_key, window_s, 'LT')
  local left_s = read('TTL', limit_key)
  return left_s < 0 and window_s or math.min(math.max(left_s, 1), window_s)
end

-- Counts one use, or returns the seconds to wait. Refusals are not counted, so they prolong nothing.
local function spend(kind, who, allowed, window_s)
  local limit_key = key('limit', kind, who)
  local used = tonumber(read('GET', limit_key)) or 0
  local wait_s = retry_after(limit_key, used, allowed, window_s)
  if not wait_s then
    write('SET', limit_key, used + 1, 'KEEPTTL')
    write('EXPIRE', limit_key, window_s, 'NX')
  end
  return wait_s
end

local function spend_login()
  return request.address and spend('logins', request.address, request.logins, MINUTE_S)
end

-- Wrong passwords from strange and from familiar addresses count apart, so that strangers cannot lock the owner out.
local function wrong_passwords_keys(account)
  return key('limit', 'passwords', account), key('limit', 'familiar-passwords', account)
end

-- A digest for this request's address, and those of the addresses that the account has logged in from.
local function address_digests(account)
  local digest = string.sub(redis.sha1hex(account .. ' ' .. request.address), 1, DIGEST_DIGITS) .. ' '
  return digest, account_of(account).addresses or ''
end

local function is_familiar(account)
  if request.address then
    local digest, digests = address_digests(account)
    return string.find(digests, digest, 1, true) ~= nil
  end
end

local function remember_address(account)
  if request.address then
    local digest, digests = address_digests(account)
    local newest_first = digest .. string.gsub(digests, digest, '')
    update(account_of(account), {addresses = string.sub(newest_first, 1, limits.MAX_ADDRESSES * #digest)})
  end
end

-- The refusal for an account that is damaged, closed or banned.
local function login_refusal(account)
  local fields = account_of(account)
  local ends = fields.ban_ends
  if fields.damaged then
    return {'damaged'}
  elseif fields.closed then
    return {'closed'}
  elseif ends and (ends == '0' or tonumber(ends) > request.now) then
    return {'banned', {ends, fields.ban_reason}}
  end
end

local function set_password(account, hash)
  update(account_of(account), {password = hash})
  write('ZREM', key('guests'), account)
  write('DEL', wrong_passwords_keys(account))
end
