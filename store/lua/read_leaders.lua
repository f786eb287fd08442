#!lua flags=no-writes
local scores, top = game_key('scores'), {}

local function place_of(account)
  local rank = read('ZREVRANK', scores, account)
  return rank and {rank + 1, name_of(account), read('ZSCORE', scores, account)}
end

for index, account in ipairs(read('ZREVRANGE', scores, 0, request.count - 1)) do
  top[index] = place_of(account)
end
return {'ok', {top, place_of(request.account)}}
