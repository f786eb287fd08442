#!lua
--include claims
-- Each call takes one bounded step towards the standings at `now_s`, and the last one returns them.
local hall = game_key('hall')

local function past_season(season)
  return record('season', game_key('season', season))
end

local function forget_standings(season)
  write('UNLINK', standings_of(season, 'accounts'), standings_of(season, 'clans'))
  write('ZREM', game_key('seasons'), season)
end

local function leaders(season, board, count)
  return read('ZREVRANGE', standings_of(season, board), 0, count - 1, 'WITHSCORES')
end

local function next_number()
  local latest = read('ZREVRANGE', hall, 0, 0)[1]
  return 1 + math.max(read('ZCARD', hall), latest and tonumber(past_season(latest).number) or 0)
end

-- A season in which nobody has scored leaves no trace.
local function close(season, closed_before)
  local account, account_points = unpack(leaders(season, 'accounts', 1))
  local clan, clan_points = unpack(leaders(season, 'clans', 1))
  if not (account or clan) then
    return forget_standings(season)
  end
  update(past_season(season), {
    number = next_number(),
    account = account,
    account_points = account_points,
    clan = clan,
    clan_name = clan and (describe_clan(clan)),
    clan_points = clan_points,
  })
  write('ZADD', hall, season, season)
  for _, old in ipairs(read('ZRANGE', hall, 0, -limits.MAX_PAST_SEASONS)) do
    write('ZREM', hall, old)
    erase(past_season(old))
  end
  for _, old in ipairs(closed_before) do
    forget_standings(old)
  end
end

-- Returns whether there was anything to do.
local function catch_up()
  local closed, ended = {}, nil
  for _, season in ipairs(read('ZRANGE', game_key('seasons'), 0, request.now_s, 'BYSCORE')) do
    if read('ZSCORE', hall, season) then
      table.insert(closed, season)
    else
      ended = ended or season
    end
  end
  local stale_s = math.max(request.now_s - request.lag_s, (tonumber(ended) or 0) - 1)
  local ids = read('ZRANGE', game_key('scoring'), 0, stale_s, 'BYSCORE', 'LIMIT', 0, limits.SCORING_BATCH)
  if #ids == 0 and ended then
    close(ended, closed)
    return true
  end
  -- The asker's own points never lag.
  for _, id in ipairs(sorted_members(game_key('claims-of', request.account))) do
    if (tonumber(read('ZSCORE', game_key('scoring'), id)) or math.huge) < request.now_s then
      table.insert(ids, id)
    end
  end
  for _, id in ipairs(ids) do
    score_claim(id, request.now_s)
  end
  return #ids > 0
end

if catch_up() then
  return {'ok', false}
end

local function rows_of(board, name_of_member)
  local rows, found = {}, leaders(request.season, board, request.rows)
  for at = 1, #found, 2 do
    table.insert(rows, {#rows + 1, (name_of_member(found[at])), found[at + 1]})
  end
  return rows
end

local past = {}
for _, season in ipairs(read('ZREVRANGE', hall, 0, request.past_seasons - 1)) do
  local won = past_season(season)
  if won.number then
    -- An operator may have renamed the clan since.
    local clan_name = won.clan and describe_clan(won.clan)
    table.insert(past, {
      won.number,
      season,
      won.account and {1, name_of(won.account), won.account_points} or false,
      won.clan and {1, clan_name ~= '' and clan_name or won.clan_name, won.clan_points} or false,
    })
  end
end
local accounts = standings_of(request.season, 'accounts')
local rank = read('ZREVRANK', accounts, request.account)
local own = rank and {rank + 1, name_of(request.account), read('ZSCORE', accounts, request.account)}
local number = past_season(request.season).number or next_number()
return {'ok', {number, rows_of('accounts', name_of), rows_of('clans', describe_clan), own, past}}
