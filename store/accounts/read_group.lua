#!lua flags=no-writes
--include groups
local group, names = group_of(request.account), {}
for index, member in ipairs(group_members(group)) do
  names[index] = name_of(member)
end
return {'ok', {group or 0, names}}
