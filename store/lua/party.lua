#!lua
--include parties
local me = request.account

local function add(party, account)
  redis.call('SADD', game_key('party', party), account)
  redis.call('HSET', game_key('party-of'), account, party)
end

if request.action == 'tell' then
  tell_party(party_of(me), request.body)
  return {'ok'}
elseif request.action == 'leave' then
  leave_party(me, request.body)
  return {'ok'}
end

local other = redis.call('HGET', key('names'), request.name_key)
if not other then
  return {'unknown_player'}
elseif other == me or (party_of(me) and party_of(me) == party_of(other)) then
  return {'same_party'}
end
local is_inviting = request.action == 'invite'
local host, guest = is_inviting and me or other, is_inviting and other or me
local party, invitation = party_of(host), game_key('invitation', guest .. ':' .. host)
if not is_inviting and redis.call('EXISTS', invitation) == 0 then
  return {'not_invited'}
elseif #party_members(party) >= request.limit then
  return {'party_full'}
end

if is_inviting then
  if not mail(guest, request.body) then
    return {'offline'}
  end
  redis.call('SET', invitation, 1, 'PX', request.invitation_ms)
  return {'ok', name_of(guest)}
end
redis.call('DEL', invitation)
leave_party(me, request.body)
party = party or tostring(redis.call('HINCRBY', world_key, 'parties', 1))
add(party, host)
add(party, guest)
tell_party(party, request.body)
return {'ok'}
