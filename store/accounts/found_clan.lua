#!lua
--include groups
if not is_open_account(request.account) then
  return {'unknown_player'}
elseif group_of(CLAN, request.account) then
  return {'in_clan'}
end
local refusal = clan_name_refusal(request.fields)
if refusal then
  return refusal
end
local clan = start_group(CLAN, request.account)
name_clan(clan, request.fields)
send_to_group(CLAN, clan, request.body)
return {'ok'}
