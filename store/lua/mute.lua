#!lua
local account = key('account', request.account)
if redis.call('EXISTS', account) == 0 or redis.call('ZSCORE', key('deleting'), request.account) then
  return {'unknown_player'}
end
if request.until_s == '0' then
  redis.call('HDEL', account, 'muted_until')
else
  redis.call('HSET', account, 'muted_until', request.until_s)
end
for game, body in pairs(request.bodies) do
  request.game = game
  if not mail(request.account, body) then
    -- Also for a game that they have never entered.
    redis.call('RPUSH', game_key('mailbox', request.account), body)
  end
end
return {'ok'}
