#!lua flags=allow-oom
-- Puts the staged world in the live one's place. Redis keeps the writes of a script that fails halfway, so
-- each is checked before the first is made. Neither UNLINK nor RENAME can fail for want of memory.
if redis.call('GET', owner_key) ~= request.owner then
  return {'lost'}
elseif redis.call('EXISTS', prefix .. 'processes') == 1 or fingerprint() ~= request.fingerprint then
  return {'used'}
end

local old, staged, seen, cursor = {}, {}, {}, '0'
repeat
  local found = redis.call('SCAN', cursor, 'MATCH', prefix .. '*', 'COUNT', '1000')
  cursor = found[1]
  for _, key in ipairs(found[2]) do
    if not seen[key] then
      seen[key] = true
      table.insert(starts(key, request.staged) and staged or old, key)
    end
  end
until cursor == '0'

local function live_name(key)
  return prefix .. string.sub(key, #request.staged + 1)
end

local persistent = 0
for _, key in ipairs(old) do
  if not redis.acl_check_cmd('UNLINK', key) then
    return {'denied', 'UNLINK ' .. key}
  end
end
for _, key in ipairs(staged) do
  if not redis.acl_check_cmd('RENAME', key, live_name(key)) then
    return {'denied', 'RENAME ' .. live_name(key)}
  elseif redis.call('PTTL', key) == -1 then
    persistent = persistent + 1
  end
end
if persistent ~= request.persistent_keys then
  return {'lost'}
end

for _, key in ipairs(old) do
  redis.call('UNLINK', key)
end
for _, key in ipairs(staged) do
  redis.call('RENAME', key, live_name(key))
end
return {'ok', #staged}
