#!lua
--include groups
--include invitation_codes
local guest, hash = request.account, redis.sha1hex(request.code)
local host = read('GET', code_key(hash))
-- The key has no checksum, so its account must agree with it.
if not (host and read('LPOS', codes_key(host), hash) and is_open_account(host) and is_open_account(guest)) then
  return {'bad_code'}
elseif host == guest then
  return {'oneself'}
end
local party = group_of(PARTY, host)
if not party or party ~= group_of(PARTY, guest) then
  if #group_members(PARTY, party) >= request.max_size then
    return {'group_full'}
  end
  join_host(PARTY, host, guest, request.body)
end
write('DEL', code_key(hash))
return {'ok', {name_of(host), send_to_player(host, request.to_host) and 1 or 0}}
