#!lua flags=allow-oom
-- Takes an order out of its inbox, if no shard can have begun it. Either way its command stops waiting.
local order_key, waiter_key = key('order', request.key), key('waiter', request.key)
local receipt, zone, body, woke = unpack(read('HMGET', order_key, 'receipt', 'zone', 'body', 'woke'))
local waiter = read('GET', waiter_key)
if waiter and waiter ~= request.waiter then
  return {'ok', 0}
end
write('DEL', waiter_key)
if receipt ~= request.receipt then
  return {'ok', 0}
end

-- The owner may have read the order already. Voiding it, as a peer would, refuses whatever it makes of that.
local owner = owner_of(zone)
if owner and owner .. ' ' .. shard_of(owner).heartbeat ~= request.stalled_owner then
  return {'ok', 0}
end
for _, entry in ipairs(read('XREVRANGE', game_key('inbox', zone), '+', '-', 'COUNT', request.most_searched)) do
  if entry[2][6] == body then
    if owner then
      void(owner)
    end
    write('XDEL', game_key('inbox', zone), entry[1])
    post(zone, request.account, '', woke == '1' and request.substitute_if_woken or request.substitute)
    write('DEL', order_key)
    write('PEXPIRE', key('posted', receipt), request.closed_ms)
    return {'ok', 1}
  end
end
return {'ok', 0}
