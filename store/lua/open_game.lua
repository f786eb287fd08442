#!lua flags=allow-oom
local stored = read('HGET', key('games'), request.game)
-- Made again from the shard's own settings, they could give the saved land other surroundings.
if not stored and read('EXISTS', game_key('ledger')) == 1 then
  return {'ok', ''}
elseif not stored then
  write('HSET', key('games'), request.game, request.settings)
end
return {'ok', stored or request.settings}
