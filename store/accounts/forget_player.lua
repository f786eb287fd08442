--include groups
--include invitation_codes
-- Takes an account that is being deleted out of all that other players see. Returns a measure of the work.
local function forget_player(account, body)
  drop_codes(account, 0)
  write('DEL', codes_key(account), game_key('status', account))
  write('ZREM', game_key('online'), account)
  leave_group(PARTY, account, body)
  return leave_group(CLAN, account, body)
end
