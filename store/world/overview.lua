#!lua flags=no-writes
--needs nothing
local processes, shards = {}, {}
for _, id in ipairs(read('SMEMBERS', key('processes'))) do
  local description = read('GET', key('process', id))
  if description then
    table.insert(processes, {description, read('PTTL', key('process', id))})
  end
end
for _, incarnation in ipairs(read('SMEMBERS', game_key('shards'))) do
  local id, players = unpack(read('HMGET', game_key('shard', incarnation), 'id', 'players'))
  table.insert(shards, {incarnation, id, tonumber(players) or 0})
end
return {'ok', {processes, shards, read('HGETALL', game_key('owners'))}}
