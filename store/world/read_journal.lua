#!lua flags=no-writes
if is_fenced() then
  return {'fenced'}
end
local journal = game_key('journal', request.journal)
local entries = read('XRANGE', journal, '(0-' .. text(request.after), '(1-0', 'COUNT', limits.JOURNAL_PAGE)
if #entries > 0 or read('EXISTS', journal) == 0 then
  return {'ok', {entries, '0-0'}}
end
-- Only the stream itself knows whether its last entries have been lost.
local about = read('XINFO', 'STREAM', journal)
for index = 1, #about, 2 do
  if about[index] == 'last-generated-id' then
    return {'ok', {entries, about[index + 1]}}
  end
end
