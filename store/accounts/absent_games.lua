-- A game is absent if it has run in this world, and the request has no policy for it.
local absent

local function absent_games()
  if not absent then
    local has_policy = {}
    for _, policy in ipairs(request.policies) do
      has_policy[policy.game] = true
    end
    absent = {}
    for _, game in ipairs(read('HKEYS', key('games'))) do
      if not has_policy[game] then
        table.insert(absent, game)
      end
    end
  end
  return absent
end

-- Whether the account has something that only an absent game can judge or remove.
local function is_in_absent_game(account)
  for _, game in ipairs(absent_games()) do
    request.game = game
    local player = player_of(account)
    if player.zone or player.damaged or read('HEXISTS', game_key(keys.GROUP_OF), account) == 1 then
      return true
    end
  end
  return false
end
