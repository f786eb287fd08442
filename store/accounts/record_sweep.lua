#!lua
--include door
-- A long gap between two sweeps means that the world was stopped or closed, or that a clock has leapt.
local now = request.now_s
local is_closed = is_door_closed(now)
local stored = read('HMGET', world_key, 'swept_s', 'resumed_s', 'stopped_s')
local swept, resumed, stopped = tonumber(stored[1]), tonumber(stored[2]) or 0, tonumber(stored[3]) or 0
if swept and not is_closed and now - swept > limits.MIN_DOWNTIME_S then
  stopped, resumed = now - swept + math.max(0, stopped - (swept - resumed)), now
end
resumed = math.min(resumed, now)
if not swept or (not is_closed and math.abs(now - swept) > limits.SWEPT_PRECISION_S) then
  write('HSET', world_key, 'swept_s', now, 'resumed_s', resumed, 'stopped_s', stopped)
end

-- Each shard lists its terms of expiry after the time at which it last did so, and learns the others'.
local own, listed, others = 'terms:' .. request.shard_id, false, {}
local fields = read('HGETALL', world_key)
for index = 1, #fields, 2 do
  local field = fields[index]
  if field:sub(1, 6) == 'terms:' then
    local seen, terms = fields[index + 1]:match('^(%d+) (%d+ %d+ %d+)$')
    seen = tonumber(seen)
    if field == own then
      listed = terms == request.terms and math.abs(now - seen) <= limits.RELIST_S
    elseif not seen or (request.lapsed_s and (seen < request.lapsed_s or seen > 2 * now - request.lapsed_s)) then
      write('HDEL', world_key, field)
    else
      table.insert(others, terms)
    end
  end
end
if not listed then
  write('HSET', world_key, own, string.format('%d %s', now, request.terms))
end
return {'ok', {resumed, stopped, others, is_closed and 1 or 0}}
