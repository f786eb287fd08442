#!lua flags=no-writes
local party, names = party_of(request.account), {}
for index, member in ipairs(party and sorted_members(game_key('party', party)) or {}) do
  names[index] = name_of(member)
end
return {'ok', {party or 0, names}}
