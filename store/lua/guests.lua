-- Of all that a guest has stored, so that a verdict on it is not used once that has changed.
local function records_of(account)
  local found, all = {}, ''
  for _, farewell in ipairs(request.farewells) do
    request.game = farewell.game
    local stored = read('HGET', game_key('player', account), 'record')
    if stored then
      table.insert(found, {farewell.game, stored})
      all = all .. stored
    end
  end
  return found, redis.sha1hex(all), #all
end
