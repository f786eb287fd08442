-- None rings behind a closed door, or a match would be played out while its players are kept from it.
local function due_alarms(most)
  local due = read('ZRANGE', game_key('alarms'), 0, request.now_s, 'BYSCORE', 'LIMIT', 0, most)
  if #due == 0 then
    return due
  end
--include door
  return is_door_closed(request.now_s) and {} or due
end
