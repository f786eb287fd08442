#!lua
-- A player whom shards have failed to attach this often is taken to be among what is set aside.
-- Once is enough if a message for them is, since that may have held them.
local MISSES_UNTIL_MISSING = 6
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
elseif request.misses >= (player.lost_mail and 1 or MISSES_UNTIL_MISSING) and read('LLEN', game_key('set-aside')) > 0 then
  return {'damaged'}
end
local owner = not request.only_check and owner_of(wake(request.account))
if not owner then
  return {'ok', false}
end
update(player, {attachment = (player.attachment or 0) + 1})
return {'ok', {shard_of(owner).address, read('HGET', world_key, 'secret'), world.epoch, owner, tonumber(player.attachment)}}
