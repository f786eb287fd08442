#!lua flags=allow-oom
-- Removes some staged keys, and returns the cursor for the rest. With `release`, the last call ends the claim.
if not starts(redis.call('GET', owner_key) or '', request.mark) then
  return {'lost'}
end
local cursor, keys = unpack(redis.call('SCAN', request.cursor, 'MATCH', request.staged .. '*', 'COUNT', 1000))
for _, key in ipairs(keys) do
  redis.call('UNLINK', key)
end
if request.release and cursor == '0' then
  redis.call('UNLINK', owner_key, prefix .. 'staging:alive')
end
return {'ok', cursor}
