-- Ending an account's tokens, its logins, and the account itself. All of it is safe to repeat.
local KEPT_EVICTIONS = 4096

-- Each token's hash, with the time of its last use.
local function tokens_of(account)
  local tokens, fields = {}, redis.call('HGETALL', key('account', account))
  for index = 1, #fields, 2 do
    local hash = string.match(fields[index], '^token:(.*)')
    if hash then
      table.insert(tokens, {hash = hash, used = tonumber(fields[index + 1])})
    end
  end
  return tokens
end

-- Has every gateway ask whether its connections of this account may stay.
local function alert_gateways(account)
  redis.call('XADD', key('evictions'), 'MAXLEN', KEPT_EVICTIONS, '0-*', 'account', account)
end

local function drop_token(account, hash)
  redis.call('HDEL', key('tokens'), hash)
  redis.call('HDEL', key('account', account), 'token:' .. hash)
end

local function revoke_tokens(account, spared_hash)
  for _, token in ipairs(tokens_of(account)) do
    if token.hash ~= spared_hash then
      drop_token(account, token.hash)
    end
  end
  alert_gateways(account)
end

-- The mark also stops a client that is between two connections from resuming.
local function evict(account, code, message)
  for _, game in ipairs(redis.call('HKEYS', key('games'))) do
    local player = key('game', game, 'player', account)
    if redis.call('EXISTS', player) == 1 then
      redis.call('HSET', player, 'evicted', cmsgpack.pack({code, message}))
    end
  end
  alert_gateways(account)
end

local function close_account(account)
  local name, closed = unpack(redis.call('HMGET', key('account', account), 'name', 'closed'))
  if name and not closed then
    redis.call('HSET', key('account', account), 'closed', 1)
    redis.call('ZREM', key('guests'), account)
    evict(account, 'deleted', 'this account has been deleted')
  end
end

local function erase_account(account)
  local name_key, look, tag = unpack(redis.call('HMGET', key('account', account), 'name_key', 'look', 'tag'))
  for _, token in ipairs(tokens_of(account)) do
    drop_token(account, token.hash)
  end
  if name_key then
    redis.call('HDEL', key('names'), name_key, look or name_key)
  end
  if look then
    redis.call('HINCRBY', world_key, 'looks', -1)
  end
  if tag then
    redis.call('SREM', key('tagged', tag), account)
  end
  redis.call('ZREM', key('guests'), account)
  redis.call('DEL', key('account', account))
  for _, kind in ipairs({'passwords', 'familiar-passwords', 'resumes', 'requests'}) do
    redis.call('DEL', key('limit', kind, account))
  end
end
