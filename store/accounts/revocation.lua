-- Ending an account's tokens, its logins, and the account itself. All of it is idempotent.

-- Each token's hash, with the time of its last use.
local function tokens_of(account)
  local tokens, fields = {}, read('HGETALL', key('account', account))
  for index = 1, #fields, 2 do
    local hash = string.match(fields[index], '^token:(.*)')
    if hash then
      table.insert(tokens, {hash = hash, used = tonumber(fields[index + 1]) or 0})
    end
  end
  return tokens
end

-- Has every gateway ask whether its connections of this account may stay.
local function notify_gateways(account)
  write('XADD', key('evictions'), 'MAXLEN', limits.MAX_EVICTIONS, '0-*', 'account', account)
end

local function drop_token(account, hash)
  write('HDEL', key('tokens'), hash)
  write('HDEL', key('account', account), 'token:' .. hash)
end

local function revoke_tokens(account, spared_hash)
  for _, token in ipairs(tokens_of(account)) do
    if token.hash ~= spared_hash then
      drop_token(account, token.hash)
    end
  end
  notify_gateways(account)
end

-- The mark also stops a client that is between two connections from resuming.
local function evict(account, code, message)
  for _, game in ipairs(read('HKEYS', key('games'))) do
    local player = record('player', key('game', game, 'player', account))
    if player.zone then
      update(player, {evicted = cmsgpack.pack({code, message})})
    end
  end
  notify_gateways(account)
end

local function erase_account(account)
  local fields = account_of(account)
  local name_key, look, tag = fields.name_key, fields.look, fields.tag
  for _, token in ipairs(tokens_of(account)) do
    drop_token(account, token.hash)
  end
  if name_key then
    write('HDEL', key('names'), name_key, look or name_key)
  end
  if look then
    count('looks', -1)
  end
  if tag then
    write('SREM', key('tagged', tag), account)
  end
  write('ZREM', key('guests'), account)
  write('SREM', key('passes'), account)
  erase(fields)
  for _, kind in ipairs({'passwords', 'familiar-passwords', 'resumes', 'requests'}) do
    write('DEL', key('limit', kind, account))
  end
end
