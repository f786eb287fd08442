#!lua flags=allow-oom
local action_key, waiter_key = key(keys.ADMIN_ACTION, request.key), key('waiter', request.key)
if read('GET', waiter_key) == request.waiter then
  write('DEL', waiter_key)
end
if not request.keeps_key and read('HGET', action_key, 'receipt') == request.receipt then
  write('DEL', action_key)
  write('PEXPIRE', key('posted', request.receipt), limits.CLOSED_ACTION_MS)
  write('PEXPIRE', key('receipt', request.receipt), limits.CLOSED_ACTION_MS)
end
return {'ok'}
