-- For the scripts that change parties. `body` tells a member that the roster has changed.
local function party_members(party)
  return party and sorted_members(game_key('party', party)) or {}
end

local function tell_party(party, body)
  for _, member in ipairs(party_members(party)) do
    mail(member, body)
  end
end

-- A party of one is no party.
local function leave_party(account, body)
  local party = party_of(account)
  if not party then
    return
  end
  tell_party(party, body)
  local all = party_members(party)
  for _, member in ipairs(#all > 2 and {account} or all) do
    redis.call('SREM', game_key('party', party), member)
    redis.call('HDEL', game_key('party-of'), member)
  end
end
