#!lua flags=no-writes
--include groups
local kind, numbers, groups, is_read = GROUP_KINDS[request.kind], {}, {}, {}
for at, account in ipairs(request.accounts) do
  local group = group_of(kind, account)
  numbers[at] = group or 0
  if group and not is_read[group] then
    local ranks, members = ranks_in(kind, group), {}
    for index, member in ipairs(group_members(kind, group)) do
      members[index] = {member, name_of(member), ranks[member], is_player_online(member) and 1 or 0}
    end
    is_read[group] = true
    table.insert(groups, {group, members, kind == CLAN and {describe_clan(group)} or {'', '', 0}})
  end
end
return {'ok', {numbers, groups}}
