#!lua flags=no-writes
local cursor, accounts = unpack(read('SSCAN', key('passes'), request.cursor, 'COUNT', limits.ACCOUNT_BATCH))
local found = {}
for _, account in ipairs(accounts) do
  -- The index has no checksum, so the account must agree with it.
  local fields = account_of(account)
  if fields.pass and not fields.closed then
    table.insert(found, {account, name_of(account)})
  end
end
return {'ok', {cursor, found}}
