#!lua flags=allow-oom
--include revocation
local account = read('HGET', key('tokens'), request.token_hash)
if not account or read('HEXISTS', key('account', account), 'token:' .. request.token_hash) == 0 then
  return {'bad_token'}
end
drop_token(account, request.token_hash)
-- Expiry counts from the last use of a token, and this may have been the only one.
write('HSET', key('account', account), 'seen', request.now)
notify_gateways(account)
return {'ok'}
