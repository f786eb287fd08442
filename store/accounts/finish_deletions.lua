#!lua
-- Takes the accounts at the front of `deleting` as far as they can go now.
--include absent_games
--include claims
--include forget_player
--include listings
--include revocation
local queue = key('deleting')
local steps, posted, is_inbox_full = 0, 0, false

local function remove_traces(account)
  write('ZREM', game_key(keys.RANKING), account)
  write('ZREM', game_key('bot-scores'), account)
  write('DEL', game_key('mailbox', account), game_key('map', account), game_key('landmarks', account))
  give_up_claims(account)
end

-- How many more messages the entry zone takes. Only a commit writes the ledger, so its owner destroys things.
local function room_in_inbox()
  local room = request.batch - posted - read('XLEN', game_key('inbox', keys.ENTRY_ZONE))
  -- With no shard to empty it, those further back should not wait for that.
  is_inbox_full = room <= 0 and next(live()) ~= nil
  return room
end

-- Returns whether the mailbox is empty now.
local function return_mail(account)
  local mailbox = game_key('mailbox', account)
  local waiting = read('LLEN', mailbox)
  local count = waiting > 0 and math.min(waiting, room_in_inbox()) or 0
  if count > 0 then
    for _, body in ipairs(read('LRANGE', mailbox, 0, count - 1)) do
      return_to_game(body)
    end
    write('LTRIM', mailbox, count, -1)
    steps, posted = steps + count, posted + count
  end
  return count == waiting
end

-- Returns whether nothing of the account is left in the game.
local function leave_game(account, policy)
  request.game = policy.game
  local player = player_of(account)
  if player.damaged or (player.zone and not player.offline) then
    return false
  elseif policy.has_ledger and not return_mail(account) then
    return false
  elseif player.offline and policy.has_ledger then
    if room_in_inbox() > 0 then
      post(keys.ENTRY_ZONE, account, '', read('HGET', player._key, 'record') or '')
      write('HDEL', player._key, 'record')
      update(player, {zone = keys.ENTRY_ZONE, offline = false})
      steps, posted = steps + 1, posted + 1
    end
    return false
  end
  steps = steps + request.listing_cost * leave_listings(account, policy.listing_zone_prefix, policy.deleted_message)
  steps = steps + forget_player(account, policy.deleted_message)
  remove_traces(account)
  erase(player)
  return true
end

local last = tonumber(read('ZRANGE', queue, -1, -1, 'WITHSCORES')[2])
for _, account in ipairs(read('ZRANGE', queue, 0, request.batch - 1)) do
  -- The queue has no checksum, so the account must agree with it.
  local fields = account_of(account)
  local is_gone = not fields.damaged
  for _, policy in ipairs(is_gone and fields.closed and request.policies or {}) do
    is_gone = leave_game(account, policy) and is_gone
  end
  if is_gone and not (fields.closed and is_in_absent_game(account)) then
    if fields.closed then
      for _, game in ipairs(absent_games) do
        request.game = game
        remove_traces(account)
      end
      write('SREM', key('bots'), account)
      erase_account(account)
    end
    write('ZREM', queue, account)
    steps = steps + 1
  elseif read('ZCARD', queue) > request.batch then
    -- To the back, so that one who cannot go yet holds up nobody.
    write('ZADD', queue, last + 1, account)
  end
  if is_inbox_full or steps >= request.batch then
    break
  end
end
return {'ok', steps > 0 and 1 or 0}
