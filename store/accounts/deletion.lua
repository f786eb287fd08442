--include mailboxes
--include revocation
-- finish_deletions.lua does the rest.
local function start_deletion(account)
  local fields = account_of(account)
  if not fields.name or read('ZSCORE', key('deleting'), account) then
    return
  end
  write('ZADD', key('deleting'), 0, account)
  if not fields.closed then
    update(fields, {closed = 1})
    write('ZREM', key('guests'), account)
    evict(account, 'deleted', 'this account has been deleted')
  end
  for _, policy in ipairs(request.policies) do
    request.game = policy.game
    send_to_player(account, policy.logout_message)
  end
end
