#!lua flags=allow-oom
-- Takes an admin action out of its inbox, if no shard can have begun it. Either way its command stops waiting.
local action_key, waiter_key = key(keys.ADMIN_ACTION, request.key), key('waiter', request.key)
local receipt, zone, body, was_offline = unpack(read('HMGET', action_key, 'receipt', 'zone', 'body', 'woke'))
local waiter = read('GET', waiter_key)
if waiter and waiter ~= request.waiter then
  return {'ok', 0}
end
write('DEL', waiter_key)
if receipt ~= request.receipt then
  return {'ok', 0}
end

-- The owner may have read the action already. Revoking it, as a peer would, refuses whatever it makes of that.
local owner = owner_of(zone)
if owner and owner .. ' ' .. shard_of(owner).heartbeat ~= request.stalled_owner then
  return {'ok', 0}
end
for _, entry in ipairs(read('XREVRANGE', game_key('inbox', zone), '+', '-', 'COUNT', limits.MAX_SEARCHED_MESSAGES)) do
  if entry[2][6] == body then
    if owner then
      end_incarnation(owner)
    end
    write('XDEL', game_key('inbox', zone), entry[1])
    post(zone, request.account, '', was_offline == '1' and request.substitute_if_offline or request.substitute)
    write('DEL', action_key)
    write('PEXPIRE', key('posted', receipt), limits.CLOSED_ACTION_MS)
    return {'ok', 1}
  end
end
return {'ok', 0}
