#!lua flags=no-writes
--needs nothing
--include pages
-- A page of each key, in order, until it has read enough.
for _, wanted in ipairs(request.wanted) do
  local name, kind_before, cursor = unpack(wanted)
  local kind = type_of(name)
  read_page(name, kind, kind == kind_before and cursor)
  if is_full() then
    break
  end
end
return {'ok', pages}
