#!lua
--include mailboxes
local account, player = account_of(request.account), player_of(request.account)
if account.damaged or player.damaged then
  return {'damaged'}
elseif account.closed then
  return {'closed'}
elseif player.evicted then
  return {'evicted', cmsgpack.unpack(player.evicted)}
elseif player.holder ~= request.holder or not account.name then
  return {tonumber(player.login or 0) > request.login and 'replaced' or 'superseded'}
elseif read('HEXISTS', account._key, 'token:' .. request.token_hash) == 0 then
  return {'revoked'}
-- One miss is enough if a message for them is quarantined, since that may have held them.
elseif request.misses >= (player[keys.LOST_MESSAGE] and 1 or limits.MAX_ATTACH_MISSES) and read('LLEN', game_key(keys.QUARANTINED)) > 0 then
  return {'damaged'}
end
local owner = not request.only_check and owner_of(bring_online(request.account))
if not owner then
  return {'ok', false}
end
update(player, {attachment = (player.attachment or 0) + 1})
return {'ok', {shard_of(owner).address, read('HGET', world_key, 'secret'), world.epoch, owner, tonumber(player.attachment)}}
