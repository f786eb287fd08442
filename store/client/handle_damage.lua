#!lua flags=allow-oom
--needs world
--include journals
--include own_keys
-- Runs after a script has met damage, and clears its way. It looks again first, as many may report the same.
-- Returns what it did: 'repaired' with nothing lost, 'quarantined', 'finished' or 'nothing'.
local TYPES = {H = 'hash', L = 'list', S = 'set', X = 'stream', Z = 'zset', G = 'string'}
-- Going on without one of these would turn players away, or let them take each other's names.
local ESSENTIAL = {world = true, games = true, names = true, tokens = true}

request.key = own_key(request.key)
local name = string.sub(request.key, #prefix + 1)
local game, kind, id = string.match(name, '^game:(%w+):([%w-]+):?(.*)$')
if not game then
  kind, id = string.match(name, '^(%w+):?(.*)$')
end
request.game = game or read('HKEYS', key('games'))[1]

local function quarantine(how)
  local number = 1
  while read('EXISTS', key('quarantine', name, number)) == 1 do
    number = number + 1
  end
  write(how, request.key, key('quarantine', name, number))
  write('RPUSH', game_key(keys.QUARANTINED), request.note)
end

-- A move to its own shard has a zone saved whole, from memory.
local function request_full_checkpoint(zone)
  local owner = owner_of(zone)
  if owner then
    write('HSET', game_key('moves'), zone, owner)
  end
end

-- Until `tessera repair` has repaired it, nobody logs in to it.
local function mark_damaged(fields)
  update(fields, {damaged = 1, login = false, holder = false, attachment = false, evicted = false})
end

local function quarantine_key()
  if ESSENTIAL[name] then
    return 'nothing'
  elseif kind == 'shard' then
    end_incarnation(id)
    return 'repaired'
  end
  quarantine('RENAME')
  if kind == 'zone' then
    request_full_checkpoint(id)
  elseif kind == 'account' or kind == 'player' then
    mark_damaged({_key = request.key, _names = FIELDS[kind]})
  end
  return 'quarantined'
end

-- Its fields follow from their copy and from its head. Either the checksum agrees, or it was what was damaged.
local function repair_zone(saved)
  local copy, has_head = read('HGET', game_key('journaled'), id) or nil, read('HEXISTS', saved._key, 'head') == 1
  local has_agreed = saved.journals == copy and (saved.checkpoint ~= nil) == has_head
  saved.journals, saved.checkpoint = copy or saved.journals, has_head and '1' or nil
  local is_known = has_agreed or checksum_of(saved) == read('HGET', saved._key, 'sum')
  if not is_known then
    quarantine('COPY')
    -- So that the game notices a head that is missing, and quarantines what that spoils.
    saved.checkpoint = '1'
    request_full_checkpoint(id)
  end
  write('HDEL', saved._key, 'checkpoint')
  update(saved, {journals = saved.journals, checkpoint = saved.checkpoint})
  return is_known and 'repaired' or 'quarantined'
end

local function repair_record()
  local fields, is_valid = read_fields(kind, request.key)
  if kind == 'shard' and not (is_valid and fields.id) then
    end_incarnation(id)
    return 'repaired'
  elseif kind == 'zone' and (not is_valid or has_lost_its_hash(id, fields)) then
    return repair_zone(fields)
  elseif is_valid then
    return 'nothing'
  elseif kind == 'claim' or kind == 'season' then
    return quarantine_key()
  end
  quarantine('COPY')
  mark_damaged(fields)
  return 'quarantined'
end

-- Another client has added an entry, and its id is beyond any that we would use. Ours stay as they are.
local function rebuild_stream(next_id)
  quarantine('RENAME')
  for _, entry in ipairs(read('XRANGE', request.key, '-', next_id == '0-*' and '(1-0' or '(' .. next_id)) do
    write('XADD', request.key, entry[1], unpack(entry[2]))
  end
  return 'quarantined'
end

local function finish()
  local _, failure, rest = cmsgpack.unpack(world.unfinished)
  for _, command in ipairs(rest) do
    in_this_world(command)
  end
  local failed, outcome = rest[1], 'finished'
  local is_bad_number = failed[1] == 'HINCRBY' and (string.find(failure, 'integer') or string.find(failure, 'overflow'))
  if is_bad_number or string.find(failure, 'WRONGTYPE') or string.find(failure, 'ID specified') then
    if failed[2] ~= request.key then
      return 'nothing'
    elseif is_bad_number then
      quarantine('COPY')
      write('HDEL', failed[2], failed[3])
      outcome = 'quarantined'
    elseif failed[1] == 'XADD' and read('TYPE', failed[2]).ok == 'stream' then
      outcome = rebuild_stream(failed[3] == 'MAXLEN' and '0-*' or failed[3])
    elseif ESSENTIAL[name] then
      -- `tessera repair` builds the index again from the accounts, so the world need not wait for this write.
      table.remove(rest, 1)
    elseif read('EXISTS', failed[2]) == 1 then
      outcome = quarantine_key()
    end
  end
  for _, command in ipairs(rest) do
    write(unpack(command))
  end
  write('HDEL', world_key, 'unfinished')
  return outcome
end

local wanted_type = TYPES[string.sub(request.kind, 1, 1)]
if world.unfinished then
  return {'ok', finish()}
elseif request.kind == 'record' then
  return {'ok', repair_record()}
end
local found_type = wanted_type and read('TYPE', request.key).ok
return {'ok', found_type and found_type ~= 'none' and found_type ~= wanted_type and quarantine_key() or 'nothing'}
