#!lua
-- The files are written even under the same hash, since the stored ones may be damaged.
local current = read('HGET', game_key('content'), 'current') or ''
if current ~= request.hash and current ~= request.old then
  return {'overtaken'}
end
write('DEL', game_key('content', current), game_key('content', request.hash))
for name, file in pairs(request.files) do
  write('HSET', game_key('content', request.hash), name, file)
end
if current ~= request.hash then
  -- It counts as a commit, so that a claim can tell whether its poll came before.
  write('HSET', game_key('content'), 'current', request.hash, 'commit', count('commits'), 'incarnation', counter('incarnations'))
  if request.replaced then
    write('RPUSH', game_key('content-history'), request.replaced)
    write('LTRIM', game_key('content-history'), -limits.MAX_REPLACED_CONTENTS, -1)
  end
end
return {'ok'}
