#!lua
--include groups
local account = account_named(request.member_key)
local clan = account and group_of(CLAN, account)
if not clan then
  return {account and 'not_member' or 'unknown_player'}
end
local refusal = clan_name_refusal(request.fields, clan)
if refusal then
  return refusal
end
local old_name, _, colour = describe_clan(clan)
request.fields.colour = colour
name_clan(clan, request.fields)
send_to_group(CLAN, clan, request.body)
return {'ok', old_name}
