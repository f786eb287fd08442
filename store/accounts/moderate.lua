#!lua
--include authentication
--include revocation
local account, action = request.account, request.action
local fields = account_of(account)

if not fields.name then
  return {'unknown_player'}
elseif action == 'ban' then
  update(fields, {ban_ends = request.ends, ban_reason = request.reason})
elseif action == 'unban' then
  update(fields, {ban_ends = false, ban_reason = false})
elseif action == 'allow' then
  update(fields, {pass = 1})
  write('SADD', key('passes'), account)
elseif action == 'disallow' then
  update(fields, {pass = false})
  write('SREM', key('passes'), account)
  notify_gateways(account)
elseif action == 'reset_password' then
  set_password(account, request.password)
  revoke_tokens(account)
end
if request.code then
  evict(account, request.code, request.message)
end
return {'ok'}
