#!lua flags=no-writes
--include groups
local found = {}
for at, account in ipairs(request.accounts) do
  local group, names = group_of(account), {}
  for index, member in ipairs(group_members(group)) do
    names[index] = name_of(member)
  end
  found[at] = {group or 0, names}
end
return {'ok', found}
