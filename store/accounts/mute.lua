#!lua
--include mailboxes
local account = account_of(request.account)
if not account.name or read('ZSCORE', key('deleting'), request.account) then
  return {'unknown_player'}
end
update(account, {muted_until = request.until_s ~= '0' and request.until_s})
for game, body in pairs(request.bodies) do
  request.game = game
  if not send_to_player(request.account, body) then
    -- Also for a game that they have never entered.
    put_in_mailbox(request.account, body)
  end
end
return {'ok'}
