#!lua flags=no-writes
local account = account_named(request.name_key)
return account and {'ok', account} or {'unknown_player'}
