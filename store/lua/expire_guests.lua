#!lua
--include closing
--include dooming
local function is_online(account)
  for _, farewell in ipairs(request.farewells) do
    request.game = farewell.game
    local player = player_of(account)
    if player.damaged or (player.zone and not player.offline) then
      return true
    end
  end
  return false
end

local doomed = 0
for _, account in ipairs(read('ZRANGE', key('guests'), '-inf', request.before_s, 'BYSCORE', 'LIMIT', 0, request.batch)) do
  if account_of(account).damaged or is_online(account) then
    write('ZADD', key('guests'), request.now_s, account)
  else
    doom(account)
    write('ZREM', key('guests'), account)
    doomed = doomed + 1
  end
end
return {'ok', doomed}
