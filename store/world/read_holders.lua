#!lua flags=no-writes
--include claims
local found = {}
for _, id in ipairs(request.ids) do
  local claim = claim_of(id)
  if claim.zone and not is_deleted(claim.account) then
    local clan, tag, colour = clan_of(claim.account), '', 0
    if clan then
      tag, colour = select(2, describe_clan(clan))
    end
    local account = claim.account
    table.insert(found, {id, account, name_of(account), clan or 0, tag, colour, is_bot(account), claim.safe_until or 0})
  end
end
return {'ok', found}
