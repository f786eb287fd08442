#!lua
--include closing
--include dooming
for _, account in ipairs(request.accounts) do
  doom(account)
end
return {'ok'}
