#!lua
--include mailboxes
local account = account_named(request.name_key)
if not account then
  return {'unknown_player'}
end
return send_to_player(account, request.body) and {'ok', name_of(account)} or {'offline'}
