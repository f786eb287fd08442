#!lua
--include new_account
if is_name_taken() then
  -- The hash is salted, so only a repeat of this request has it.
  local account = account_named(request.name_key)
  return account and account_of(account).password == request.password and {'ok', account} or {'name_taken'}
end
local account = create_account()
update(account_of(account), {password = request.password, pass = 1})
write('SADD', key('passes'), account)
return {'ok', account}
