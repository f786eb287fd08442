#!lua
-- Takes the accounts at the front of `deleting` as far as they can go now.
--include closing
--include parties
local queue = key('deleting')
local steps, posted, is_held_up = 0, 0, false

-- Returns whether nothing of the account is left in the game.
local function leave_game(account, farewell)
  request.game = farewell.game
  local player = player_of(account)
  if player.damaged or (player.zone and not player.offline) then
    return false
  elseif player.offline and farewell.has_ledger then
    -- Only a commit writes the ledger, so the owner of the door destroys the record and drops the player.
    if read('XLEN', game_key('inbox', request.door)) + posted >= request.batch then
      is_held_up = true
    else
      post(request.door, account, '', read('HGET', player._key, 'record') or '')
      write('HDEL', player._key, 'record')
      update(player, {zone = request.door, offline = false})
      steps, posted = steps + 1, posted + 1
    end
    return false
  end
  for _, list in ipairs({game_key('current', account), game_key('finished', account)}) do
    for _, id in ipairs(read('ZRANGE', list, 0, -1)) do
      post(farewell.card_prefix .. id, account, '', farewell.news)
      steps = steps + request.seat_cost
    end
    write('DEL', list)
  end
  leave_party(account, farewell.news)
  write('ZREM', game_key('scores'), account)
  write('DEL', game_key('mailbox', account))
  erase(player)
  return true
end

local last = tonumber(read('ZRANGE', queue, -1, -1, 'WITHSCORES')[2])
for _, account in ipairs(read('ZRANGE', queue, 0, request.batch - 1)) do
  -- The queue has no checksum, so the account must agree with it.
  local fields = account_of(account)
  local is_gone = not fields.damaged
  for _, farewell in ipairs(is_gone and fields.closed and request.farewells or {}) do
    is_gone = leave_game(account, farewell) and is_gone
  end
  if is_gone then
    if fields.closed then
      erase_account(account)
    end
    write('ZREM', queue, account)
    steps = steps + 1
  elseif read('ZCARD', queue) > request.batch then
    -- To the back, so that one who cannot go yet holds up nobody.
    write('ZADD', queue, last + 1, account)
  end
  if is_held_up or steps >= request.batch then
    break
  end
end
return {'ok', steps > 0 and 1 or 0}
