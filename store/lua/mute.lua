#!lua
local account = account_of(request.account)
if not account.name or read('ZSCORE', key('deleting'), request.account) then
  return {'unknown_player'}
end
update(account, {muted_until = request.until_s ~= '0' and request.until_s})
for game, body in pairs(request.bodies) do
  request.game = game
  if not mail(request.account, body) then
    -- Also for a game that they have never entered.
    write('RPUSH', game_key('mailbox', request.account), body)
  end
end
return {'ok'}
