#!lua
--include parties
local me = request.account

if request.action == 'tell' then
  tell_party(party_of(me), request.body)
  return {'ok'}
elseif request.action == 'leave' then
  leave_party(me, request.body)
  return {'ok'}
end

local other = account_named(request.name_key)
if not other then
  return {'unknown_player'}
elseif other == me or (party_of(me) and party_of(me) == party_of(other)) then
  return {'same_party'}
end
local is_inviting = request.action == 'invite'
local host, guest = is_inviting and me or other, is_inviting and other or me
local party, invitation = party_of(host), game_key('invitation', guest .. ':' .. host)
if not is_inviting and read('EXISTS', invitation) == 0 then
  return {'not_invited'}
elseif #party_members(party) >= request.limit then
  return {'party_full'}
end

if is_inviting then
  if not mail(guest, request.body) then
    return {'offline'}
  end
  write('SET', invitation, 1, 'PX', request.invitation_ms)
  return {'ok', name_of(guest)}
end
write('DEL', invitation)
leave_party(me, request.body)
while not party do
  party = text(count('parties'))
  party = #party_members(party) == 0 and party
end
join_party(party, host)
join_party(party, guest)
tell_party(party, request.body)
return {'ok'}
