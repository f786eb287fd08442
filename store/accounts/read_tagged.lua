#!lua flags=no-writes
-- The set has no checksum, and whoever is listed here may be deleted.
local accounts = {}
for _, account in ipairs(read('SMEMBERS', key('tagged', request.tag))) do
  accounts[#accounts + 1] = account_of(account).tag == request.tag and account or nil
end
return {'ok', accounts}
