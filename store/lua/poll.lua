#!lua flags=no-writes
if is_fenced() then
  return {'fenced'}
end
return {'ok', mail()}
