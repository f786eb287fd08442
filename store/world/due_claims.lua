-- Those that may be woken now. Only a few are awake at once, so the shards' own speed sets the pace.
local function due_claims()
  local due = read('ZRANGE', game_key('claims'), 0, request.now_s, 'BYSCORE', 'LIMIT', 0, limits.WAKING_BATCH)
  if #due == 0 then
    return due
  end
  local awake = read('ZCOUNT', game_key('woken'), request.now_s + 1, request.now_s + limits.CLAIM_RETRY_S)
  return {unpack(due, 1, math.min(#due, limits.MAX_WOKEN_CLAIMS - awake))}
end
