#!lua
-- A long gap between two sweeps means that the world was stopped, or that a clock has leapt.
local now = request.now_s
local stored = read('HMGET', world_key, 'swept_s', 'resumed_s', 'stopped_s')
local swept, resumed, stopped = tonumber(stored[1]), tonumber(stored[2]) or 0, tonumber(stored[3]) or 0
if swept and now - swept > request.gap_s then
  stopped, resumed = now - swept + math.max(0, stopped - (swept - resumed)), now
end
resumed = math.min(resumed, now)
if not swept or math.abs(now - swept) > request.precision_s then
  write('HSET', world_key, 'swept_s', now, 'resumed_s', resumed, 'stopped_s', stopped)
end
return {'ok', {resumed, stopped}}
