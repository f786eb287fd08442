--include bots
--include clans
--include mailboxes
-- A claim's points are added when it changes, or when somebody asks. So one that is left alone costs nothing.
local function claim_of(id)
  return record('claim', game_key('claim', id))
end

local function standings_of(season, board)
  return game_key('standings', season .. ':' .. board)
end

local function unlist_claim(id)
  for _, index in ipairs({'claims', 'woken', 'scoring'}) do
    write('ZREM', game_key(index), id)
  end
end

local function list_as_scoring(id, claim)
  if claim.rate ~= '0' and tonumber(claim.scores_from) < tonumber(claim.season) then
    write('ZADD', game_key('scoring'), claim.scores_from, id)
    write('ZADD', game_key('seasons'), claim.season, claim.season)
  else
    write('ZREM', game_key('scoring'), id)
  end
end

-- Adds what it has earned by then: its rate times the seconds.
local function score_claim(id, until_s)
  local claim = claim_of(id)
  if not claim.zone then
    return unlist_claim(id)
  end
  until_s = math.min(until_s, tonumber(claim.season))
  local earned = (until_s - claim.scores_from) * claim.rate
  if earned > 0 then
    update(claim, {scores_from = until_s})
    if not (is_deleted(claim.account) or is_bot(claim.account)) then
      write('ZINCRBY', standings_of(claim.season, 'accounts'), earned, claim.account)
      local clan = clan_of(claim.account)
      if clan then
        write('ZINCRBY', standings_of(claim.season, 'clans'), earned, clan)
      end
    end
  end
  list_as_scoring(id, claim)
end

-- Before an account joins or leaves a clan, so that each clan gets what was earned in it.
local function score_claims_of(account, until_s)
  for _, id in ipairs(sorted_members(game_key('claims-of', account))) do
    score_claim(id, until_s)
  end
end

local function drop_claim(id, at_s)
  local claim = claim_of(id)
  if claim.zone then
    score_claim(id, at_s)
    write('SREM', game_key('claims-of', claim.account), id)
    erase(claim)
  end
  unlist_claim(id)
end

local function save_claim(id, fields, due_s, at_s)
  drop_claim(id, at_s)
  local claim = claim_of(id)
  update(claim, fields)
  list_as_scoring(id, claim)
  write('SADD', game_key('claims-of', claim.account), id)
  -- Its holder's deletion may have overtaken this commit.
  if is_deleted(claim.account) then
    due_s = math.min(due_s, at_s + limits.CLAIM_RETRY_S)
  end
  write('ZADD', game_key('claims'), due_s, id)
end

local function remove_from_standings(board, member)
  for _, season in ipairs(read('ZRANGE', game_key('seasons'), 0, -1)) do
    write('ZREM', standings_of(season, board), member)
  end
end

-- For an account that is being deleted. The game then drops each claim.
local function give_up_claims(account)
  for _, id in ipairs(read('SMEMBERS', game_key('claims-of', account))) do
    write('ZADD', game_key('claims'), 0, id)
  end
  remove_from_standings('accounts', account)
end
