#!lua flags=no-writes
-- One moment of the world, so a traveller's message is never seen before the record of its departure.
if is_fenced() then
  return {'fenced'}
end
-- So no shard is ever handed a message or a ghost that names content which it lacks.
if request.content and request.content ~= read('HGET', game_key('content'), 'current') then
  return {'stale_content'}
end
local ownerless, inboxes, moves, news, strays = {}, {}, {}, {}, {}
local called = sorted_members(game_key('called'))
for index, owner in ipairs(owners_of(called)) do
  local zone = called[index]
  if not owner then
    table.insert(ownerless, zone)
  elseif owner == request.incarnation then
    table.insert(inboxes, {zone, read('XRANGE', game_key('inbox', zone), '-', '(1-0', 'COUNT', request.mail_limit)})
  end
end
for _, zone in ipairs(read('ZRANGE', game_key('alarms'), 0, request.now_s, 'BYSCORE', 'LIMIT', 0, request.alarm_limit)) do
  if not owner_of(zone) then
    table.insert(ownerless, zone)
  end
end
local planned = read('HGETALL', game_key('moves'))
for index = 1, #planned, 2 do
  if owner_of(planned[index]) == request.incarnation then
    table.insert(moves, {planned[index], planned[index + 1]})
  end
end
for index, owner in ipairs(owners_of(column(request.watches, 1))) do
  local zone, parts, position = unpack(request.watches[index])
  table.insert(news, {owner, read_zone(zone, position, #parts > 0), read_parts(zone, parts)})
end
for _, account in ipairs(request.expected) do
  local player = player_of(account)
  if player.offline or not player.zone or owner_of(player.zone) ~= request.incarnation then
    table.insert(strays, account)
  end
end
local crashes = read('ZRANGE', game_key('crashes'), request.now_s, '+inf', 'BYSCORE')
return {'ok', {counter('commits'), ownerless, inboxes, moves, news, strays, crashes}}
