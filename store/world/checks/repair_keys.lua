#!lua flags=allow-oom
--needs nothing
--include own_keys
-- One step of `tessera repair`. It was worked out on a snapshot, so it first checks what it rests on.
local first = request.expects[1]
if world.unfinished and not (first and first.command[3] == 'unfinished') then
  return {'changed'}
end
for _, expected in ipairs(request.expects) do
  if cmsgpack.pack(read(unpack(in_this_world(expected.command)))) ~= cmsgpack.pack(expected.reply or false) then
    return {'changed'}
  end
end
for _, command in ipairs(request.writes) do
  write(unpack(in_this_world(command)))
end
for _, each in ipairs(request.updates) do
  update(record(each.kind, own_key(each.key)), each.changes)
end
return {'ok'}
