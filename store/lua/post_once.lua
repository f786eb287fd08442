#!lua
-- Posts an order unless its key has one, and says how that order stands. One command at a time waits for it.
local order_key, waiter_key = key('order', request.key), key('waiter', request.key)
local receipt, terms, zone = unpack(read('HMGET', order_key, 'receipt', 'terms', 'zone'))
local waiter = read('GET', waiter_key)
if receipt and terms ~= request.terms then
  return {'other_terms'}
elseif waiter and waiter ~= request.waiter then
  return {'awaited'}
elseif not receipt and read('EXISTS', key('posted', request.receipt)) == 0 then
  local player = player_of(request.account)
  if player.damaged or not player.zone or read('ZSCORE', key('deleting'), request.account) then
    return {'unknown_player'}
  end
  local body = player.offline and request.body_if_woken or request.body
  local woke = player.offline and 1 or 0
  zone = wake(request.account)
  post(zone, request.account, '', body)
  write('SET', key('posted', request.receipt), 1, 'PX', request.order_ms)
  write('HSET', order_key, 'receipt', request.receipt, 'terms', request.terms, 'zone', zone, 'body', body, 'woke', woke)
  write('PEXPIRE', order_key, request.order_ms)
end
receipt = receipt or request.receipt
if read('PTTL', waiter_key) < request.waiter_ms / 2 then
  write('SET', waiter_key, request.waiter, 'PX', request.waiter_ms)
end
local owner = zone and owner_of(zone)
return {'ok', {receipt, read('GET', key('receipt', receipt)), owner and owner .. ' ' .. shard_of(owner).heartbeat or ''}}
