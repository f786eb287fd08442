#!lua flags=no-writes
--include closing
local account_key = key('account', request.account)
local fields = redis.call('HMGET', account_key, 'name', 'tag', 'ban_ends', 'ban_reason', 'muted_until', 'closed')
if not fields[1] then
  return {'unknown_player'}
end
local places = {}
for _, game in ipairs(redis.call('HKEYS', key('games'))) do
  local player = key('game', game, 'player', request.account)
  local zone = redis.call('HGET', player, 'zone')
  if zone then
    table.insert(places, {game, zone, 1 - redis.call('HEXISTS', player, 'record')})
  end
end
return {'ok', {fields, redis.call('HEXISTS', account_key, 'password'), #tokens_of(request.account), places}}
