#!lua
--include closing
--include dooming
local function is_online(account)
  for _, farewell in ipairs(request.farewells) do
    request.game = farewell.game
    local player = game_key('player', account)
    if redis.call('HEXISTS', player, 'zone') > redis.call('HEXISTS', player, 'record') then
      return true
    end
  end
  return false
end

local doomed = 0
for _, account in ipairs(redis.call('ZRANGE', key('guests'), '-inf', request.before_s, 'BYSCORE', 'LIMIT', 0, request.batch)) do
  if is_online(account) then
    redis.call('ZADD', key('guests'), request.now_s, account)
  else
    doom(account)
    redis.call('ZREM', key('guests'), account)
    doomed = doomed + 1
  end
end
return {'ok', doomed}
