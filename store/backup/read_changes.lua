#!lua flags=no-writes
--needs nothing
--include pages
-- What is now stored at the places that a snapshot's log names, from a position on.
local log, position = key('snapshot', request.id), request.position
if not string.find(world.snapshots or '', request.id, 1, true) or read('EXISTS', log) == 0 then
  return {'lost'}
end

-- Nothing changes while this runs, so nothing is read twice.
local is_restarted, members_by_name = {}, {}

local function read_members(name, kind, members)
  local words, removed = {}, {}
  for member in pairs(members) do
    local found
    if kind == 'stream' then
      -- A member that is no id is from before the key was replaced, which the log has yet to tell.
      found = string.find(member, '^%d+%-%d+$') and read('XRANGE', prefix .. name, member, member)[1]
      words[#words + 1] = found or nil
    elseif kind == 'set' then
      found = read('SISMEMBER', prefix .. name, member) == 1
      words[#words + 1] = found and member or nil
    else
      found = read(kind == 'hash' and 'HGET' or 'ZSCORE', prefix .. name, member)
      if found then
        words[#words + 1], words[#words + 2] = member, found
      end
    end
    counted(kind == 'stream' and found and found[2] or {member})
    removed[#removed + 1] = not found and member or nil
  end
  add_page(name, kind, false, false, words, removed)
end

local function read_change(name, members)
  if is_restarted[name] or string.find(name, '^snapshot:') then
    return
  end
  local kind = type_of(name)
  if not (members and (kind == 'stream' or is_large(name, kind))) then
    is_restarted[name] = true
    return read_page(name, kind)
  end
  local seen, unseen = members_by_name[name] or {}, {}
  for _, member in ipairs(members) do
    if not seen[member] then
      seen[member], unseen[member] = true, true
    end
  end
  if next(unseen) or not members_by_name[name] then
    read_members(name, kind, unseen)
  end
  members_by_name[name] = seen
end

while true do
  local entry = read('XRANGE', log, '(' .. position, '+', 'COUNT', 1)[1]
  if not entry or is_full() then
    return {'ok', {pages, position, not entry}}
  end
  for _, change in ipairs(cmsgpack.unpack(counted(entry[2])[2])) do
    read_change(string.sub(change[1], #prefix + 1), change[2])
  end
  position = entry[1]
end
