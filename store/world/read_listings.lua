#!lua flags=no-writes
--include listings
local function add_listings(found, set, last)
  for _, id in ipairs(read('ZREVRANGE', set, 0, last)) do
    found[#found + 1] = read('HGET', game_key(keys.LISTINGS), id) or nil
  end
  return found
end

local current, finished = listing_sets_of(request.account)
local own = add_listings(add_listings({}, current, -1), finished, -1)
return {'ok', {own, add_listings({}, game_key('listed'), request.listed - 1)}}
