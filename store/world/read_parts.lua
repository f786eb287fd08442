#!lua flags=no-writes
--include journals
local saved, found = saved_zone(request.zone), {}
for index, part in ipairs(request.parts) do
  found[index] = read('HGET', saved._key, 'part:' .. part)
end
return {'ok', found}
