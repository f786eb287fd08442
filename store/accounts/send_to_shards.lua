#!lua
-- The key holds the second by which the lines so far are paid for. It expires, in case a clock was set back.
local limit_key = game_key('channel-limit')
local paid_s = math.max(request.now_s, as_count(read('GET', limit_key)) or 0) + 1
if paid_s - request.now_s > request.burst then
  return {'busy'}
end
write('SET', limit_key, paid_s, 'EX', 60)
local owners, zone_by_owner, zones = read('HGETALL', game_key('owners')), {}, {}
for index = 1, #owners, 2 do
  local zone, owner = owners[index], owners[index + 1]
  if zone ~= request.entry_zone and live()[owner] and zone <= (zone_by_owner[owner] or zone) then
    zone_by_owner[owner] = zone
  end
end
for _, zone in pairs(zone_by_owner) do
  table.insert(zones, zone)
end
table.sort(zones)
for _, zone in ipairs(zones) do
  post(zone, '0', '', request.body)
end
return {'ok'}
