#!lua
local account = account_named(request.name_key)
if not account then
  return {'unknown_player'}
end
return mail(account, request.body) and {'ok', name_of(account)} or {'offline'}
