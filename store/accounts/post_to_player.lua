#!lua
--include mailboxes
local account = account_named(request.name_key)
local zone = account and bring_online(account)
if not zone then
  return {'unknown_player'}
end
post(zone, account, '', request.body)
return {'ok'}
