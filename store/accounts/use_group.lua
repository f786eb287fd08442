#!lua
--include groups
local me = request.account

if request.action == 'send' then
  send_to_group(group_of(me), request.body)
  return {'ok'}
elseif request.action == 'leave' then
  leave_group(me, request.body)
  return {'ok'}
end

local other = account_named(request.name_key)
if not other then
  return {'unknown_player'}
elseif other == me or (group_of(me) and group_of(me) == group_of(other)) then
  return {'same_group'}
end
local is_inviting = request.action == 'invite'
local inviter, invitee = is_inviting and me or other, is_inviting and other or me
local group, invitation = group_of(inviter), game_key('invitation', invitee .. ':' .. inviter)
if not is_inviting and read('EXISTS', invitation) == 0 then
  return {'not_invited'}
elseif #group_members(group) >= request.max_size then
  return {'group_full'}
end

if is_inviting then
  if not send_to_player(invitee, request.body) then
    return {'offline'}
  end
  write('SET', invitation, 1, 'PX', request.invitation_ms)
  return {'ok', name_of(invitee)}
end
write('DEL', invitation)
leave_group(me, request.body)
while not group do
  group = text(count(keys.GROUP_COUNT))
  group = #group_members(group) == 0 and group
end
join_group(group, inviter)
join_group(group, invitee)
send_to_group(group, request.body)
return {'ok'}
