#!lua
--include bots
--include groups
local rows, total = {}, 0
-- Some may have left while their shard was dying, or since a backup was taken.
for _, account in ipairs(read('ZREVRANGE', game_key('online'), 0, 2 * request.count - 1)) do
  if #rows == request.count then
    break
  elseif is_player_online(account) then
    local clan = clan_of(account)
    local tag = clan and select(2, describe_clan(clan)) or ''
    table.insert(rows, {name_of(account), score_of(account), tag, is_bot(account)})
  else
    write('ZREM', game_key('online'), account)
  end
end
for incarnation in pairs(live()) do
  total = total + shard_of(incarnation).players
end
return {'ok', {rows, math.max(total, #rows)}}
