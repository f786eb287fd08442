#!lua
--include new_account
local account = read('HGET', key('tokens'), request.token_hash)
if account then
  -- The index has no checksum, and a flipped bit must not mark a player.
  if read('HEXISTS', key('account', account), 'token:' .. request.token_hash) == 0 then
    return {'bad_token'}
  end
elseif not request.name then
  return {'bad_token'}
elseif is_name_taken() then
  return {'name_taken'}
else
  account = create_account()
  write('HSET', key('tokens'), request.token_hash, account)
  write('HSET', key('account', account), 'token:' .. request.token_hash, 0)
end
write('SADD', key('bots'), account)
for _, game in ipairs(read('HKEYS', key('games'))) do
  request.game = game
  write('ZREM', game_key(keys.RANKING), account)
end
return {'ok'}
