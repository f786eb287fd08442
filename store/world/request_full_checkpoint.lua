#!lua
local owner = owner_of(request.zone)
if owner and read('HEXISTS', game_key('moves'), request.zone) == 0 then
  write('HSET', game_key('moves'), request.zone, owner)
end
return {'ok', owner and 1 or 0}
