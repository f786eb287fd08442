-- Messages that are addressed to an account, wherever its player is.
local function put_in_mailbox(account, body)
  write('RPUSH', game_key('mailbox', account), body)
end

local function is_deleted(account)
  local fields = account_of(account)
  return fields.closed or not (fields.name or fields.damaged)
end

-- It names no account, so the game knows that nobody will take it, and can write off what it carries.
local function return_to_game(body)
  post(keys.ENTRY_ZONE, '0', '', body)
end

-- Posts to the zone that a player is in. Returns whether they are online.
local function send_to_player(account, body, is_kept)
  local player = player_of(account)
  if player.zone and not (player.offline or player.damaged) then
    post(player.zone, account, '', body)
    return true
  end
  if is_kept and (player.zone or player.damaged or not is_deleted(account)) then
    put_in_mailbox(account, body)
  elseif is_kept then
    return_to_game(body)
  end
  return false
end

-- Moves an offline player, and then their mailbox, into the inbox of the zone that they left. Returns their zone.
local function bring_online(account)
  local player = player_of(account)
  if player.damaged or not player.zone then
    return nil
  elseif player.offline then
    post(player.zone, account, '', read('HGET', player._key, 'record') or '')
    write('HDEL', player._key, 'record')
    update(player, {offline = false})
  end
  -- Even a newcomer may have some.
  local waiting = read('LRANGE', game_key('mailbox', account), 0, -1)
  for _, body in ipairs(waiting) do
    post(player.zone, account, '', body)
  end
  if #waiting > 0 then
    write('DEL', game_key('mailbox', account))
  end
  return player.zone
end
