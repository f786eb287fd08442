#!lua flags=no-writes
--include door
-- A new epoch may have set the numbers back, so the reader starts again.
local epoch = world.epoch or ''
local position = epoch == request.epoch and request.position or 0
local accounts, has_gap = {}, false
for index, entry in ipairs(read('XRANGE', key('evictions'), string.format('(0-%d', position), '+')) do
  local number = tonumber(string.sub(entry[1], 3))
  has_gap = has_gap or number ~= position + 1
  accounts[index], position = tonumber(entry[2][2]) or 0, number
end
return {'ok', {epoch, position, has_gap and 1 or 0, accounts, door_reply()}}
