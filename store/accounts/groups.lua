--include claims
--include clans
--include mailboxes
local MEMBER, OFFICER, LEADER = 0, 1, 2
-- The kinds of group: their keys, the fewest members that one lasts with, and the lowest rank that invites.
local PARTY = {
  members = keys.GROUP, index = keys.GROUP_OF, ranks = 'party-ranks', counter = keys.GROUP_COUNT,
  invitation = 'invitation', fewest = 2, inviting_rank = MEMBER,
}
local CLAN = {
  members = 'clan-members', index = 'clan-of', ranks = 'clan-ranks', counter = 'clans',
  invitation = 'clan-invitation', fewest = 1, inviting_rank = OFFICER,
}
local GROUP_KINDS = {party = PARTY, clan = CLAN}

local function is_open_account(account)
  local fields = account_of(account)
  return fields.name and not fields.closed
end

local function is_player_online(account)
  local player = player_of(account)
  return player.zone and not (player.offline or player.damaged)
end

-- A script does not read its own writes, so this remembers them.
local remembered = {}

local function group_field(hash, account)
  local name = game_key(hash, account)
  if remembered[name] == nil then
    remembered[name] = read('HGET', game_key(hash), account)
  end
  return remembered[name]
end

local function set_group_field(hash, account, value)
  if group_field(hash, account) ~= value then
    remembered[game_key(hash, account)] = value
    write(unpack(value and {'HSET', game_key(hash), account, value} or {'HDEL', game_key(hash), account}))
  end
end

local function group_of(kind, account)
  return group_field(kind.index, account)
end

local function group_members(kind, group)
  if not group then
    return {}
  end
  local set = game_key(kind.members, group)
  remembered[set] = remembered[set] or sorted_members(set)
  return remembered[set]
end

local function set_rank(kind, account, rank)
  set_group_field(kind.ranks, account, rank ~= MEMBER and text(rank))
end

-- Each member's rank, and the leader. That is the oldest account of the highest rank, so there is always one.
local function ranks_in(kind, group)
  local ranks, leader, highest = {}, nil, -1
  for _, member in ipairs(group_members(kind, group)) do
    local rank = as_count(group_field(kind.ranks, member)) or MEMBER
    if rank > highest or (rank == highest and (#member < #leader or (#member == #leader and member < leader))) then
      leader, highest = member, rank
    end
    ranks[member] = math.min(rank, OFFICER)
  end
  if leader then
    ranks[leader] = LEADER
  end
  return ranks, leader
end

-- Writes the leader down, so that no later change of members or ranks makes another.
local function keep_leader(kind, group)
  local _, leader = ranks_in(kind, group)
  if leader then
    set_rank(kind, leader, LEADER)
  end
end

local function send_to_group(kind, group, body)
  for _, member in ipairs(group_members(kind, group)) do
    send_to_player(member, body)
  end
end

-- What an account's claims have earned so far goes to the clan that it has been in.
local function settle_claims(kind, account)
  if kind == CLAN and request.now_s then
    score_claims_of(account, request.now_s)
  end
end

local function join_group(kind, group, account)
  settle_claims(kind, account)
  keep_leader(kind, group)
  table.insert(group_members(kind, group), account)
  set_group_field(kind.index, account, group)
  set_rank(kind, account, MEMBER)
  write('SADD', game_key(kind.members, group), account)
end

local function start_group(kind, leader)
  local group
  -- The counter has no checksum.
  repeat
    group = text(count(kind.counter))
  until #group_members(kind, group) == 0
  join_group(kind, group, leader)
  set_rank(kind, leader, LEADER)
  return group
end

-- `body` tells the members. Returns how many there were.
local function leave_group(kind, account, body)
  local group = group_of(kind, account)
  if not group then
    return 0
  end
  settle_claims(kind, account)
  send_to_group(kind, group, body)
  local all, staying = group_members(kind, group), {}
  for _, member in ipairs(all) do
    if #all > kind.fewest and member ~= account then
      table.insert(staying, member)
    else
      set_group_field(kind.index, member, false)
      set_rank(kind, member, MEMBER)
      write('SREM', game_key(kind.members, group), member)
    end
  end
  set_group_field(kind.index, account, false)
  remembered[game_key(kind.members, group)] = staying
  keep_leader(kind, group)
  if kind == CLAN and #staying == 0 then
    release_clan_names(group)
    remove_from_standings('clans', group)
    erase(clan_record(group))
  end
  return #all
end

-- The guest leaves any other group, and a host who has none starts one.
local function join_host(kind, host, guest, body)
  leave_group(kind, guest, body)
  local group = group_of(kind, host) or start_group(kind, host)
  join_group(kind, group, guest)
  send_to_group(kind, group, body)
end
