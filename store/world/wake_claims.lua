#!lua
--include claims
--include due_claims
local again_s, posted = request.now_s + limits.CLAIM_RETRY_S, 0
for _, id in ipairs(due_claims()) do
  local claim = claim_of(id)
  if not claim.zone then
    unlist_claim(id)
  else
    write('ZADD', game_key('claims'), again_s, id)
    -- Repeats must not pile up for a zone that nobody can open.
    if read('XLEN', game_key('inbox', claim.zone)) < limits.MAX_BACKLOG_FOR_CLAIMS then
      write('ZADD', game_key('woken'), again_s, id)
      post(claim.zone, is_deleted(claim.account) and claim.account or '0', '', claim.body)
      posted = posted + 1
    end
  end
end
return {'ok', posted}
