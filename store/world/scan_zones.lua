#!lua flags=no-writes
--include journals
-- One page of the zones that have an owner, or of those that are pending.
local is_hash = request.key == 'owners'
local cursor, found = unpack(read(is_hash and 'HSCAN' or 'SSCAN', game_key(request.key), request.cursor, 'COUNT', limits.CENSUS_PAGE))
local zones = {}
for index = 1, #found, is_hash and 2 or 1 do
  local zone = found[index]
  local journals = {}
  for name in journals_in(read('HGET', game_key('journaled'), zone)) do
    table.insert(journals, {name, read('XLEN', game_key('journal', name))})
  end
  table.insert(zones, {zone, owner_of(zone), journals, read('XLEN', game_key('inbox', zone))})
end
return {'ok', {cursor, zones}}
