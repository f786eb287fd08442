--include mailboxes
-- A script does not read its own writes, so these two remember them.
local group_by_account, members_by_group = {}, {}

local function group_of(account)
  local name = game_key(keys.GROUP_OF, account)
  if group_by_account[name] == nil then
    group_by_account[name] = read('HGET', game_key(keys.GROUP_OF), account)
  end
  return group_by_account[name]
end

local function group_members(group)
  if not group then
    return {}
  end
  local set = game_key(keys.GROUP, group)
  members_by_group[set] = members_by_group[set] or sorted_members(set)
  return members_by_group[set]
end

local function send_to_group(group, body)
  for _, member in ipairs(group_members(group)) do
    send_to_player(member, body)
  end
end

local function join_group(group, account)
  if group_of(account) ~= group then
    table.insert(group_members(group), account)
    group_by_account[game_key(keys.GROUP_OF, account)] = group
    write('SADD', game_key(keys.GROUP, group), account)
    write('HSET', game_key(keys.GROUP_OF), account, group)
  end
end

-- `body` tells the members. A group of one is dissolved.
local function leave_group(account, body)
  local group = group_of(account)
  if not group then
    return
  end
  send_to_group(group, body)
  local all, staying = group_members(group), {}
  for _, member in ipairs(all) do
    if #all > 2 and member ~= account then
      table.insert(staying, member)
    else
      group_by_account[game_key(keys.GROUP_OF, member)] = false
      write('SREM', game_key(keys.GROUP, group), member)
      write('HDEL', game_key(keys.GROUP_OF), member)
    end
  end
  members_by_group[game_key(keys.GROUP, group)] = staying
end
