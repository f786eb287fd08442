#!lua
--include mailboxes
-- Posts an admin action unless its key has one, and returns the status of that. One command at a time waits for it.
local action_key, waiter_key = key(keys.ADMIN_ACTION, request.key), key('waiter', request.key)
local receipt, arguments, zone = unpack(read('HMGET', action_key, 'receipt', 'terms', 'zone'))
local waiter = read('GET', waiter_key)
if receipt and arguments ~= request.arguments then
  return {'other_arguments'}
elseif waiter and waiter ~= request.waiter then
  return {'awaited'}
elseif not receipt and read('EXISTS', key('posted', request.receipt)) == 0 then
  local player = player_of(request.account)
  if player.damaged or not player.zone or read('ZSCORE', key('deleting'), request.account) then
    return {'unknown_player'}
  end
  local body = player.offline and request.body_if_offline or request.body
  local was_offline = player.offline and 1 or 0
  zone = bring_online(request.account)
  post(zone, request.account, '', body)
  write('SET', key('posted', request.receipt), 1, 'PX', limits.OPEN_ACTION_MS)
  write('HSET', action_key, 'receipt', request.receipt, 'terms', request.arguments, 'zone', zone, 'body', body, 'woke', was_offline)
  write('PEXPIRE', action_key, limits.OPEN_ACTION_MS)
end
receipt = receipt or request.receipt
if read('PTTL', waiter_key) < limits.WAITER_MS / 2 then
  write('SET', waiter_key, request.waiter, 'PX', limits.WAITER_MS)
end
local owner = zone and owner_of(zone)
return {'ok', {receipt, read('GET', key('receipt', receipt)), owner and owner .. ' ' .. shard_of(owner).heartbeat or ''}}
