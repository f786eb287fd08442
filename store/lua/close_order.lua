#!lua flags=allow-oom
local order_key, waiter_key = key('order', request.key), key('waiter', request.key)
if read('GET', waiter_key) == request.waiter then
  write('DEL', waiter_key)
end
if not request.keeps_key and read('HGET', order_key, 'receipt') == request.receipt then
  write('DEL', order_key)
  write('PEXPIRE', key('posted', request.receipt), request.closed_ms)
  write('PEXPIRE', key('receipt', request.receipt), request.closed_ms)
end
return {'ok'}
