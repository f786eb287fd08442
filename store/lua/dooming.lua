-- Starts a deletion, which finish_deletions ends. It needs closing.lua before it.
local function doom(account)
  if redis.call('EXISTS', key('account', account)) == 0 or redis.call('ZADD', key('deleting'), 'NX', 0, account) == 0 then
    return
  end
  close_account(account)
  for _, farewell in ipairs(request.farewells) do
    request.game = farewell.game
    mail(account, farewell.dismissal)
  end
end
