#!lua
-- Takes the accounts at the front of `deleting` as far as they can go now.
--include closing
--include parties
local queue = key('deleting')
local steps, is_held_up = 0, false

-- Returns whether nothing of the account is left in the game.
local function leave_game(account, farewell)
  request.game = farewell.game
  local player = game_key('player', account)
  local zone, record = unpack(redis.call('HMGET', player, 'zone', 'record'))
  if zone and not record then
    return false
  elseif record and farewell.has_ledger then
    -- Only a commit writes the ledger, so the owner of the door destroys the record and drops the player.
    if redis.call('XLEN', game_key('inbox', request.door)) >= request.batch then
      is_held_up = true
    else
      post(request.door, account, '', record)
      redis.call('HSET', player, 'zone', request.door)
      redis.call('HDEL', player, 'record')
      steps = steps + 1
    end
    return false
  end
  for _, list in ipairs({game_key('current', account), game_key('finished', account)}) do
    for _, id in ipairs(redis.call('ZRANGE', list, 0, -1)) do
      post(farewell.card_prefix .. id, account, '', farewell.news)
      steps = steps + request.seat_cost
    end
    redis.call('DEL', list)
  end
  leave_party(account, farewell.news)
  redis.call('ZREM', game_key('scores'), account)
  redis.call('DEL', player, game_key('mailbox', account))
  return true
end

local last = tonumber(redis.call('ZRANGE', queue, -1, -1, 'WITHSCORES')[2])
for _, account in ipairs(redis.call('ZRANGE', queue, 0, request.batch - 1)) do
  local is_gone = true
  for _, farewell in ipairs(request.farewells) do
    is_gone = leave_game(account, farewell) and is_gone
  end
  if is_gone then
    erase_account(account)
    redis.call('ZREM', queue, account)
    steps = steps + 1
  elseif redis.call('ZCARD', queue) > request.batch then
    -- To the back, so that one who cannot go yet holds up nobody.
    redis.call('ZADD', queue, last + 1, account)
  end
  if is_held_up or steps >= request.batch then
    break
  end
end
return {'ok', steps > 0 and 1 or 0}
