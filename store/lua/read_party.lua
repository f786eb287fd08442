#!lua flags=no-writes
--include parties
local party, names = party_of(request.account), {}
for index, member in ipairs(party_members(party)) do
  names[index] = name_of(member)
end
return {'ok', {party or 0, names}}
