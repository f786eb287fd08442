-- A game is absent if it has run in this world, and the request has no policy for it.
local has_policy, absent_games = {}, {}
for _, policy in ipairs(request.policies) do
  has_policy[policy.game] = true
end
for _, game in ipairs(read('HKEYS', key('games'))) do
  if not has_policy[game] then
    table.insert(absent_games, game)
  end
end

-- Whether the account has something that only an absent game can judge or remove.
local function is_in_absent_game(account)
  for _, game in ipairs(absent_games) do
    request.game = game
    local player = player_of(account)
    local groups = read('HEXISTS', game_key(keys.GROUP_OF), account) + read('HEXISTS', game_key('clan-of'), account)
    if player.zone or player.damaged or groups > 0 then
      return true
    end
  end
  return false
end
