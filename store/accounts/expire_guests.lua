#!lua
-- The index only says when to look at a guest. It has no checksum, so the account's own times decide.
--include absent_games
--include deletion
--include guest_records
--include listings
local function in_any_game(account, test)
  for _, policy in ipairs(request.policies) do
    request.game = policy.game
    if test(account, player_of(account)) then
      return true
    end
  end
  return false
end

local function is_online(_, player)
  return player.damaged or (player.zone and not player.offline)
end

local function has_listings_or_mailbox(account, player)
  return read('EXISTS', listing_sets_of(account)) > 0
    or (player.zone and read('EXISTS', game_key('mailbox', account)) == 1)
end

local function last_seen(account)
  local last = tonumber(read('HGET', key('account', account), 'seen')) or 0
  for _, token in ipairs(tokens_of(account)) do
    last = math.max(last, token.used)
  end
  return last
end

local function expires(account, digest, has_progress)
  local fields, last = account_of(account), last_seen(account)
  local function recheck(as_if_seen_s)
    write('ZADD', key('guests'), as_if_seen_s, account)
  end
  if fields.damaged then
    recheck(request.now_s)
  elseif fields.password or fields.closed or not fields.name then
    write('ZREM', key('guests'), account)
  elseif last == 0 or in_any_game(account, is_online) then
    write('HSET', fields._key, 'seen', request.now_s)
    recheck(request.now_s)
  elseif last > request.before_s then
    recheck(last)
  elseif is_in_absent_game(account) then
    recheck(request.now_s)
  elseif select(2, records_of(account)) ~= digest then
    return false
  elseif not (has_progress or in_any_game(account, has_listings_or_mailbox)) then
    return true
  elseif not request.played_before_s then
    recheck(request.now_s)
  elseif last > request.played_before_s then
    recheck(math.min(request.now_s, last + request.before_s - request.played_before_s))
  else
    return true
  end
end

local expired = 0
for _, verdict in ipairs(request.verdicts) do
  if expires(unpack(verdict)) then
    start_deletion(verdict[1])
    expired = expired + 1
  end
end
return {'ok', expired}
