#!lua flags=no-writes
--include alarms
--include due_claims
-- One moment of the world, so a handoff's message is never seen before the feed's record of its departure.
if is_fenced() then
  return {'fenced'}
end
-- So no shard is ever handed a message or a ghost that names content which it lacks.
if request.content and request.content ~= read('HGET', game_key('content'), 'current') then
  return {'stale_content'}
end
local ownerless, inboxes, moves, absent = {}, {}, {}, {}
local pending = sorted_members(game_key(keys.PENDING_ZONES))
for index, owner in ipairs(owners_of(pending)) do
  local zone = pending[index]
  if not owner then
    table.insert(ownerless, zone)
  elseif owner == request.incarnation then
    table.insert(inboxes, {zone, read('XRANGE', game_key('inbox', zone), '-', '(1-0', 'COUNT', limits.MAX_MESSAGES_PER_TICK)})
  end
end
for _, zone in ipairs(due_alarms(limits.MAX_ALARMS_PER_TICK)) do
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
for _, account in ipairs(request.expected) do
  local player = player_of(account)
  if player.offline or not player.zone or owner_of(player.zone) ~= request.incarnation then
    table.insert(absent, account)
  end
end
local crashes = read('ZRANGE', game_key('crashes'), request.now_s, '+inf', 'BYSCORE')
-- From the last item that was read, which shows that the stream is still the same one.
local feed, last_read = game_key('feed', request.incarnation), '0-' .. text(request.feed_position)
local items = read('XRANGE', feed, last_read, '(1-0')
local is_continuous = request.feed_position == 0 or (#items > 0 and table.remove(items, 1)[1] == last_read)
if not is_continuous then
  items = read('XREVRANGE', feed, '(1-0', '-', 'COUNT', 1)
end
local shards = {}
for incarnation in pairs(live()) do
  table.insert(shards, incarnation)
end
return {'ok', {counter('commits'), ownerless, inboxes, moves, {is_continuous, items}, shards, absent, crashes, #due_claims()}}
