#!lua
--include groups
local found = {}
for at, exchange in ipairs(request.exchanges) do
  local own, others = unpack(exchange)
  found[at] = {}
  for _, account in ipairs(others) do
    if is_player_online(account) then
      table.insert(found[at], {account, read('GET', game_key('status', account))})
    end
  end
  for _, each in ipairs(#found[at] > 0 and own or {}) do
    write('SET', game_key('status', each[1]), each[2], 'PX', limits.STATUS_MS)
  end
end
return {'ok', found}
