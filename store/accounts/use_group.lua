#!lua
--include groups
local kind, me, action, body = GROUP_KINDS[request.kind], request.account, request.action, request.body
local mine = group_of(kind, me)

if action == 'send' then
  send_to_group(kind, mine, body)
  return {'ok'}
elseif action == 'leave' then
  leave_group(kind, me, body)
  return {'ok'}
end

local other = account_named(request.name_key)
if not other then
  return {'unknown_player'}
end

-- A rank reaches only those below it.
local function manage(least_rank)
  local ranks = ranks_in(kind, mine)
  if not ranks[other] then
    return {'not_member'}
  elseif other == me then
    return {'oneself'}
  elseif not ranks[me] or ranks[me] < least_rank or ranks[me] <= ranks[other] then
    return {'rank_too_low'}
  elseif action == 'remove' then
    send_to_player(other, request.farewell)
    leave_group(kind, other, body)
  else
    set_rank(kind, me, request.rank == LEADER and OFFICER or LEADER)
    set_rank(kind, other, request.rank)
    send_to_group(kind, mine, body)
  end
  return {'ok', name_of(other)}
end

if action == 'remove' or action == 'set_rank' then
  return manage(action == 'remove' and OFFICER or LEADER)
elseif other == me or (mine and mine == group_of(kind, other)) then
  return {'same_group'}
end
local is_inviting = action == 'invite'
local host, guest = is_inviting and me or other, is_inviting and other or me
local group, invitation = group_of(kind, host), game_key(kind.invitation, guest .. ':' .. host)
-- One to a clan is to that very clan, and stands only while its host may invite.
local terms = kind == CLAN and group or '1'
if not is_inviting and read('GET', invitation) ~= terms then
  return {'not_invited'}
elseif (ranks_in(kind, group)[host] or MEMBER) < kind.inviting_rank then
  return {is_inviting and 'rank_too_low' or 'not_invited'}
elseif #group_members(kind, group) >= request.max_size then
  return {'group_full'}
elseif is_inviting then
  if not send_to_player(guest, body) then
    return {'offline'}
  end
  write('SET', invitation, terms, 'PX', request.invitation_ms)
  return {'ok', name_of(guest)}
elseif kind == CLAN and mine then
  return {'in_clan'}
elseif not is_open_account(me) then
  return {'not_invited'}
end
write('DEL', invitation)
join_host(kind, host, guest, body)
return {'ok'}
