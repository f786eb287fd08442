#!lua flags=no-writes
--include groups
local found = {}
for at, account in ipairs(request.accounts) do
  local clan, tag, colour = group_of(CLAN, account), '', 0
  if clan then
    tag, colour = select(2, describe_clan(clan))
  end
  local exists = account_of(account).damaged or is_open_account(account)
  found[at] = exists and {1, group_of(PARTY, account) or 0, clan or 0, tag, colour} or {0, 0, 0, '', 0}
end
return {'ok', found}
