#!lua flags=no-writes
--include revocation
local account = account_of(request.account)
if account.damaged then
  return {'damaged'}
elseif not account.name then
  return {'unknown_player'}
end
local fields, places = {}, {}
for index, name in ipairs({'name', 'tag', 'ban_ends', 'ban_reason', 'muted_until', 'closed'}) do
  fields[index] = account[name] or false
end
for _, game in ipairs(read('HKEYS', key('games'))) do
  request.game = game
  local player = player_of(request.account)
  if player.zone then
    table.insert(places, {game, player.zone, player.offline and 0 or 1})
  end
end
return {'ok', {fields, account.password and 1 or 0, #tokens_of(request.account), places}}
