-- A script does not read its own writes, so this remembers them.
local explored = {}

local function make_room(map, landmarks_key)
  local excess = read('HLEN', map) + 1 - limits.MAX_MAP_ZONES
  if excess <= 0 then
    return
  end
  local zones, sizes = read('HKEYS', map), {}
  for _, zone in ipairs(zones) do
    sizes[zone] = read('HSTRLEN', map, zone)
  end
  table.sort(zones, function(a, b) return sizes[a] < sizes[b] or (sizes[a] == sizes[b] and a < b) end)
  write('HDEL', map, unpack(zones, 1, excess))
  write('HDEL', landmarks_key, unpack(zones, 1, excess))
end

local function add_to_map(account, zone, squares, landmarks)
  local map, landmarks_key, is_known = game_key('map', account), game_key('landmarks', account), {}
  local before = explored[map .. ' ' .. zone] or read('HGET', map, zone) or ''
  local after = before
  for at = 1, #before, limits.MAP_SQUARE_BYTES do
    is_known[string.byte(before, at)] = true
  end
  for at = 1, #squares, limits.MAP_SQUARE_BYTES do
    if not is_known[string.byte(squares, at)] then
      after = after .. string.sub(squares, at, at + limits.MAP_SQUARE_BYTES - 1)
    end
  end
  if after ~= before then
    if before == '' then
      make_room(map, landmarks_key)
    end
    explored[map .. ' ' .. zone] = after
    write('HSET', map, zone, after)
  end
  if landmarks ~= '' and landmarks ~= read('HGET', landmarks_key, zone) then
    write('HSET', landmarks_key, zone, landmarks)
  end
end
