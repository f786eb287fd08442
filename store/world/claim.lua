#!lua
--include journals
if is_fenced() then
  return {'fenced'}
end

-- A number that the world has not reached is damage, and must not keep the zone from an owner.
local function is_since_poll(stored)
  local commit = tonumber(stored) or 0
  return commit > request.as_of and commit <= counter('commits')
end

local owner, saved = owner_of(request.zone), saved_zone(request.zone)
if (owner and owner ~= request.incarnation)
  or is_since_poll(read('HGET', saved._key, 'released'))
  or is_since_poll(read('HGET', game_key('content'), 'commit'))
then
  return {'taken'}
end
-- A commit does not check each zone of its journal entry. So a shard that has lost one by damage must end.
for journal in journals_in(saved.journals) do
  if live()[journal] and journal ~= request.incarnation then
    end_incarnation(journal)
  end
end
write('HSET', game_key('owners'), request.zone, request.incarnation)
write('PERSIST', saved._key)
if read('XLEN', game_key('inbox', request.zone)) == 0 then
  write('SREM', game_key(keys.PENDING_ZONES), request.zone)
end
return {'ok', {read('HGET', saved._key, 'head'), saved.checkpoint or false, saved.journals or false}}
