-- Reads keys of any type, in pages. Each is a `store.backup.live_copy.Page`.
local SIZES = {hash = 'HLEN', set = 'SCARD', zset = 'ZCARD'}
local SCANS = {hash = 'HSCAN', set = 'SSCAN', zset = 'ZSCAN'}
local WHOLE = {hash = {'HGETALL'}, set = {'SMEMBERS'}, zset = {'ZRANGE', 0, -1, 'WITHSCORES'}, list = {'LRANGE', 0, -1}}
local pages, items_read, bytes_read = {}, 0, 0

local function is_full()
  return items_read >= limits.SNAPSHOT_ITEMS or bytes_read >= limits.SNAPSHOT_BYTES
end

local function counted(words)
  items_read = items_read + 1 + #words / 2
  for index = 1, #words do
    bytes_read = bytes_read + #words[index]
  end
  return words
end

local function type_of(name)
  return read('TYPE', prefix .. name).ok
end

local function is_large(name, kind)
  return SIZES[kind] and read(SIZES[kind], prefix .. name) > limits.SNAPSHOT_PAGE
end

local function add_page(name, kind, is_first, cursor, words, removed)
  local first_id, last_id = false, false
  if kind == 'stream' then
    local about = read('XINFO', 'STREAM', prefix .. name)
    for index = 1, #about, 2 do
      local value = about[index + 1]
      if about[index] == 'last-generated-id' then
        last_id = value
      elseif about[index] == 'first-entry' and value then
        first_id = value[1]
      end
    end
  end
  items_read = items_read + 4
  pages[#pages + 1] = {name, kind, read('PEXPIRETIME', prefix .. name), is_first, cursor, words, removed, first_id, last_id}
end

-- One at a time, since an entry of a journal is large.
local function read_entries(name, cursor)
  local entries = {}
  repeat
    local entry = read('XRANGE', prefix .. name, cursor and '(' .. cursor or '-', '+', 'COUNT', 1)[1]
    if not entry then
      return false, entries
    end
    counted(entry[2])
    entries[#entries + 1], cursor = entry, entry[1]
  until is_full()
  return cursor, entries
end

-- The first page of a key, or with a cursor a later one.
local function read_page(name, kind, cursor)
  local next_cursor, words = false, {}
  if kind == 'stream' then
    next_cursor, words = read_entries(name, cursor)
  elseif SCANS[kind] and (cursor or is_large(name, kind)) then
    local found = read(SCANS[kind], prefix .. name, cursor or '0', 'COUNT', limits.SNAPSHOT_PAGE)
    next_cursor, words = found[1] ~= '0' and found[1], counted(found[2])
  elseif WHOLE[kind] then
    words = counted(read(WHOLE[kind][1], prefix .. name, unpack(WHOLE[kind], 2)))
  elseif kind == 'string' then
    words = counted({read('GET', prefix .. name)})
  end
  add_page(name, kind, not cursor, next_cursor, words, {})
end
