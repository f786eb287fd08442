#!lua flags=allow-oom
--include door
local door, changes = door_record(), {motd = request.motd}
if request.action == 'open' then
  changes = {closes = false, message = false}
elseif request.action == 'close' then
  changes = {number = (tonumber(door.number) or 0) + 1, message = request.message}
  -- A countdown must not open a door that is closed.
  changes.closes = is_door_closed(request.now) and 0 or request.closes
end
local before = door_reply()
update(door, changes)
return {'ok', {before, door_reply()}}
