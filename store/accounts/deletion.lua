--include mailboxes
--include revocation
-- finish_deletions.lua does the rest.
local function start_deletion(account)
  if not account_of(account).name or read('ZSCORE', key('deleting'), account) then
    return
  end
  write('ZADD', key('deleting'), 0, account)
  close_account(account)
  for _, policy in ipairs(request.policies) do
    request.game = policy.game
    send_to_player(account, policy.logout_message)
  end
end
