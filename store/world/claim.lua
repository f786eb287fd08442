#!lua
if is_fenced() then
  return {'fenced'}
end

-- A number that the world has not reached is damage, and must not keep the zone from an owner.
local function is_since_poll(stored)
  local commit = tonumber(stored) or 0
  return commit > request.as_of and commit <= counter('commits')
end

local owner, saved = owner_of(request.zone), zone_of(request.zone)
if (owner and owner ~= request.incarnation)
  or is_since_poll(read('HGET', saved._key, 'released'))
  or is_since_poll(read('HGET', game_key('content'), 'commit'))
then
  return {'taken'}
end
-- A journal outlives its entries, so this zone is not new: its hash has gone.
local journal = game_key('journal', request.zone)
if not saved.position and read('EXISTS', journal) == 1 and read('XLEN', journal) then
  damaged('record', saved._key)
end
write('HSET', game_key('owners'), request.zone, request.incarnation)
write('PERSIST', saved._key)
if read('XLEN', game_key('inbox', request.zone)) == 0 then
  write('SREM', game_key(keys.PENDING_ZONES), request.zone)
end
return {'ok', read_zone(request.zone, nil, true)}
