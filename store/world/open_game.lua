#!lua flags=allow-oom
local stored = read('HGET', key('games'), request.game)
-- They are lost, and the shard's own might not fit what the game has saved.
if not stored and read('EXISTS', game_key('ledger')) == 1 then
  return {'ok', ''}
elseif not stored then
  write('HSET', key('games'), request.game, request.settings)
end
return {'ok', stored or request.settings}
