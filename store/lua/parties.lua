-- For the scripts that use parties. `body` tells a member that the roster has changed.
-- A script does not read its own writes, so these two remember them.
local party_by_account, rosters = {}, {}

local function party_of(account)
  local name = game_key('party-of', account)
  if party_by_account[name] == nil then
    party_by_account[name] = read('HGET', game_key('party-of'), account)
  end
  return party_by_account[name]
end

local function party_members(party)
  if not party then
    return {}
  end
  local set = game_key('party', party)
  rosters[set] = rosters[set] or sorted_members(set)
  return rosters[set]
end

local function tell_party(party, body)
  for _, member in ipairs(party_members(party)) do
    mail(member, body)
  end
end

local function join_party(party, account)
  if party_of(account) ~= party then
    table.insert(party_members(party), account)
    party_by_account[game_key('party-of', account)] = party
    write('SADD', game_key('party', party), account)
    write('HSET', game_key('party-of'), account, party)
  end
end

-- A party of one is no party.
local function leave_party(account, body)
  local party = party_of(account)
  if not party then
    return
  end
  tell_party(party, body)
  local all, staying = party_members(party), {}
  for _, member in ipairs(all) do
    if #all > 2 and member ~= account then
      table.insert(staying, member)
    else
      party_by_account[game_key('party-of', member)] = false
      write('SREM', game_key('party', party), member)
      write('HDEL', game_key('party-of'), member)
    end
  end
  rosters[game_key('party', party)] = staying
end
