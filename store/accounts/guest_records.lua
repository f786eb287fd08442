-- A guest's offline records, their digest and their size. The digest shows when a verdict on them is stale.
local function records_of(account)
  local found, all = {}, ''
  for _, policy in ipairs(request.policies) do
    request.game = policy.game
    local stored = read('HGET', game_key('player', account), 'record')
    if stored then
      table.insert(found, {policy.game, stored})
      all = all .. stored
    end
  end
  return found, redis.sha1hex(all), #all
end
