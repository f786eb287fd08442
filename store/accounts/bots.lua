-- Only a process with access to the store can make an account one of the world's own bots.
local function is_bot(account)
  return read('SISMEMBER', key('bots'), account) == 1
end

local function score_of(account)
  return read('ZSCORE', game_key(is_bot(account) and 'bot-scores' or keys.RANKING), account) or 0
end
