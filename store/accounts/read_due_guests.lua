#!lua flags=no-writes
--include guest_records
local due, bytes = {}, 0
for _, account in ipairs(read('ZRANGE', key('guests'), '-inf', request.before_s, 'BYSCORE', 'LIMIT', 0, request.batch)) do
  local stored, digest, size = records_of(account)
  table.insert(due, {account, digest, stored})
  bytes = bytes + size
  if bytes > limits.MAX_SWEEP_BYTES then
    break
  end
end
return {'ok', due}
