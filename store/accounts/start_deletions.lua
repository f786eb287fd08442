#!lua
--include deletion
for _, account in ipairs(request.accounts) do
  start_deletion(account)
end
return {'ok'}
