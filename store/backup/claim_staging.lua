#!lua flags=allow-oom
-- A full Redis must still let a run remove what an earlier one left.
local running = {}
for _, id in ipairs(redis.call('SMEMBERS', prefix .. 'processes')) do
  if redis.call('PTTL', prefix .. 'process:' .. id) > request.remembered_ms then
    table.insert(running, id)
  end
end
if request.only_format and redis.call('HGET', KEYS[1], 'format') ~= request.only_format then
  return {'other_format'}
elseif #running > 0 then
  return {'running', running}
elseif request.only_format and redis.call('EXISTS', prefix .. 'staging:alive') == 1 then
  return {'busy'}
end
redis.call('SET', prefix .. 'staging:alive', '', 'PX', request.lease_ms)
redis.call('SET', owner_key, request.owner)
-- All that it lists have stopped. Any that starts from here on makes it again, which the swap notices.
redis.call('DEL', prefix .. 'processes')
return {'ok', fingerprint()}
