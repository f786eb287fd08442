#!lua flags=no-writes
local left = {}
for _, account in ipairs(request.accounts) do
  left[#left + 1] = read('ZSCORE', key('deleting'), account) and account or nil
end
return {'ok', left}
