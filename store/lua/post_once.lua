#!lua
local posted, player = key('posted', request.receipt), player_of(request.account)
if read('EXISTS', posted) == 1 then
  return {'ok'}
elseif player.damaged or not player.zone or read('ZSCORE', key('deleting'), request.account) then
  return {'unknown_player'}
end
local body = player.offline and request.body_if_woken or request.body
post(wake(request.account), request.account, '', body)
write('SET', posted, 1, 'PX', request.posted_ms)
return {'ok'}
