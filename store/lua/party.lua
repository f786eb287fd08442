#!lua
local me = request.account

local function members(party)
  return party and sorted_members(game_key('party', party)) or {}
end

local function tell(party)
  for _, member in ipairs(members(party)) do
    mail(member, request.body)
  end
end

-- A party of one is no party.
local function leave()
  local party = party_of(me)
  if not party then
    return
  end
  tell(party)
  local all = members(party)
  for _, member in ipairs(#all > 2 and {me} or all) do
    redis.call('SREM', game_key('party', party), member)
    redis.call('HDEL', game_key('party-of'), member)
  end
end

local function add(party, account)
  redis.call('SADD', game_key('party', party), account)
  redis.call('HSET', game_key('party-of'), account, party)
end

if request.action == 'tell' then
  tell(party_of(me))
  return {'ok'}
elseif request.action == 'leave' then
  leave()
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
local party, invitation = party_of(host), game_key('invitation', guest, host)
if not is_inviting and redis.call('EXISTS', invitation) == 0 then
  return {'not_invited'}
elseif #members(party) >= request.limit then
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
leave()
party = party or tostring(redis.call('HINCRBY', world_key, 'parties', 1))
add(party, host)
add(party, guest)
tell(party)
return {'ok'}
