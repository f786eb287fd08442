#!lua
--include admission
--include closing
local account, action = request.account, request.action
local account_key = key('account', account)

if redis.call('EXISTS', account_key) == 0 then
  return {'unknown_player'}
elseif action == 'ban' then
  redis.call('HSET', account_key, 'ban_ends', request.ends, 'ban_reason', request.reason)
elseif action == 'unban' then
  redis.call('HDEL', account_key, 'ban_ends', 'ban_reason')
elseif action == 'reset_password' then
  set_password(account, request.password)
  revoke_tokens(account)
end
if request.code then
  evict(account, request.code, request.message)
end
return {'ok'}
