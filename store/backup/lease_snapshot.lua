#!lua flags=allow-oom
--needs nothing
-- Opens, renews or closes a snapshot's log of changes. Only this format's scripts would write to one.
if world.format ~= FORMAT then
  return {'ok', 0}
end
local log, listed = key('snapshot', request.id), world.snapshots or ''
if request.step == 'open' then
  write('XADD', log, request.position, 'changes', '')
  write('HSET', world_key, 'snapshots', listed .. request.id .. ' ')
end
if request.step == 'close' then
  -- Like any write, this takes each snapshot that has no log off the list.
  write('DEL', log)
else
  write('XTRIM', log, 'MINID', request.position)
  write('PEXPIRE', log, limits.SNAPSHOT_LEASE_MS)
end
return {'ok', 1}
