#!lua
--include door
--include mailboxes
-- Returns what a script for this one player would: a status, and a value or a detail.
local function locate(query)
  local account, player = account_of(query.account), player_of(query.account)
  if account.damaged or player.damaged then
    return {'damaged', false}
  elseif account.closed then
    return {'closed', false}
  elseif player.evicted then
    return {'evicted', (cmsgpack.unpack(player.evicted))}
  elseif player.holder ~= query.holder or not account.name then
    return {tonumber(player.login or 0) > query.login and 'replaced' or 'superseded', false}
  elseif read('HEXISTS', account._key, 'token:' .. query.token_hash) == 0 then
    return {'revoked', false}
  elseif door_refusal(query.account) then
    return door_refusal(query.account)
  -- One miss is enough if a message for them is quarantined, since that may have held them.
  elseif query.misses >= (player[keys.LOST_MESSAGE] and 1 or limits.MAX_ATTACH_MISSES) and read('LLEN', game_key(keys.QUARANTINED)) > 0 then
    return {'damaged', false}
  end
  local owner = not query.only_check and owner_of(bring_online(query.account))
  if not owner then
    return {'ok', false}
  end
  update(player, {attachment = (player.attachment or 0) + 1})
  local shard = shard_of(owner)
  return {'ok', {shard.id, shard.address, owner, tonumber(player.attachment)}}
end

local found = {}
for index, query in ipairs(request.queries) do
  found[index] = locate(query)
end
return {'ok', {read('HGET', world_key, 'secret'), world.epoch, found}}
