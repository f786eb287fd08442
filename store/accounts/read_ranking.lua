#!lua flags=no-writes
local scores, top = game_key(keys.RANKING), {}

local function row_of(account)
  local rank = read('ZREVRANK', scores, account)
  return rank and {rank + 1, name_of(account), read('ZSCORE', scores, account)}
end

for index, account in ipairs(read('ZREVRANGE', scores, 0, request.count - 1)) do
  top[index] = row_of(account)
end
return {'ok', {top, row_of(request.account)}}
