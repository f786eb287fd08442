-- A zone's field `journals` lists where its changes since the checkpoint start, as words of NAME:POSITION.
-- The hash `journaled` has a copy, by which damage to the zone's hash is noticed and repaired.
local function journals_in(starts)
  return string.gmatch(starts or '', '(%S+):%d+')
end

local function has_lost_its_hash(zone, saved)
  return not saved.journals and read('HEXISTS', game_key('journaled'), zone) == 1
end

local function saved_zone(zone)
  local saved = zone_of(zone)
  if has_lost_its_hash(zone, saved) then
    damaged('record', saved._key)
  end
  return saved
end
