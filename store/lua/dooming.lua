-- Starts a deletion, which finish_deletions ends. It needs closing.lua before it.
local function doom(account)
  if not account_of(account).name or read('ZSCORE', key('deleting'), account) then
    return
  end
  write('ZADD', key('deleting'), 0, account)
  close_account(account)
  for _, farewell in ipairs(request.farewells) do
    request.game = farewell.game
    mail(account, farewell.dismissal)
  end
end
