#!lua
--include groups
for _, account in ipairs(request.accounts) do
  if is_player_online(account) then
    write('ZADD', game_key('online'), 'NX', request.now_s, account)
  else
    write('ZREM', game_key('online'), account)
  end
end
return {'ok'}
