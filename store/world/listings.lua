-- An account's listings are in two sorted sets, each by the commit that last changed them.
local function listing_sets_of(account)
  return game_key('current', account), game_key('finished', account)
end

local function add_or_remove(set, id, score)
  if score then
    write('ZADD', set, score, id)
  else
    write('ZREM', set, id)
  end
end

local function save_listing(change)
  local id, now = change.id, counter('commits')
  if change.data then
    write('HSET', game_key(keys.LISTINGS), id, change.data)
  else
    write('HDEL', game_key(keys.LISTINGS), id)
  end
  add_or_remove(game_key('listed'), id, change.is_listed and now)
  add_or_remove(game_key('idle'), id, change.idle_since_s > 0 and change.idle_since_s)
  for _, account in ipairs(change.former_members) do
    for _, set in ipairs({listing_sets_of(account)}) do
      write('ZREM', set, id)
    end
  end
  for _, account in ipairs(change.members) do
    local current, finished = listing_sets_of(account)
    add_or_remove(current, id, not change.is_finished and now)
    add_or_remove(finished, id, change.is_finished and now)
  end
end

-- Posts `body` to the zone of each of the account's listings. Returns how many it had.
local function leave_listings(account, zone_prefix, body)
  local left = 0
  for _, set in ipairs({listing_sets_of(account)}) do
    for _, id in ipairs(read('ZRANGE', set, 0, -1)) do
      post(zone_prefix .. id, account, '', body)
      left = left + 1
    end
    write('DEL', set)
  end
  return left
end
