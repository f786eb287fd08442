#!lua
local posted, player = key('posted', request.receipt), game_key('player', request.account)
if redis.call('EXISTS', posted) == 1 then
  return {'ok'}
elseif redis.call('EXISTS', player) == 0 or redis.call('ZSCORE', key('deleting'), request.account) then
  return {'unknown_player'}
end
local body = redis.call('HEXISTS', player, 'record') == 1 and request.body_if_woken or request.body
post(wake(request.account), request.account, '', body)
redis.call('SET', posted, 1, 'PX', request.posted_ms)
return {'ok'}
