#!lua flags=no-writes
local function add_cards(cards, set, last)
  for _, id in ipairs(read('ZREVRANGE', set, 0, last)) do
    cards[#cards + 1] = read('HGET', game_key('cards'), id) or nil
  end
  return cards
end

local own = add_cards({}, game_key('current', request.account), -1)
return {'ok', {add_cards(own, game_key('finished', request.account), -1), add_cards({}, game_key('listed'), request.listed - 1)}}
