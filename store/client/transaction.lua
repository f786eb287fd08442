-- Goes before every script, and makes it a transaction: see README.md.
local request, bulk = cmsgpack.unpack(ARGV[1]), ARGV[4]
local world_key = KEYS[1]
local prefix = string.match(world_key, '^.*}') .. ':'
local world, writes, permitted, records = {}, {}, {}, {}
local damage

local pcall_redis, format, sub, type = redis.pcall, string.format, string.sub, type

local function text(number)
  return format('%d', number)
end

-- Some versions of Redis would write 100000000 as 1e+8.
local function as_text(command, count)
  for index = 2, count do
    local word = command[index]
    if type(word) ~= 'string' then
      command[index] = format('%d', word)
    end
  end
  return command
end

-- Ends the script with nothing written. The caller runs handle_damage.lua, and tries again.
local function damaged(kind, damaged_key)
  damage = {kind, damaged_key}
  error('damaged')
end

local function checked(reply, name, read_key)
  if type(reply) == 'table' and reply.err then
    if string.find(reply.err, 'WRONGTYPE') then
      damaged(name, read_key)
    end
    error(reply.err, 0)
  end
  return reply
end

local function read(...)
  return checked(pcall_redis(unpack(as_text({...}, select('#', ...)))), ...)
end

local function require_permission(command)
  if not redis.acl_check_cmd(unpack(command)) then
    error('NOPERM this user may not run ' .. command[1], 0)
  end
  permitted[command[1]] = true
end

-- Takes a table of strings. It is for the few writes that a tick makes hundreds of.
local function enqueue(command)
  if not permitted[command[1]] then
    require_permission(command)
  end
  writes[#writes + 1] = command
end

local function write(...)
  enqueue(as_text({...}, select('#', ...)))
end

-- A command's keys are its words from the second to this one.
local function last_key_in(command)
  local name = command[1]
  return (name == 'DEL' or name == 'UNLINK') and #command or (name == 'RENAME' or name == 'COPY') and 3 or 2
end

-- Tells each open snapshot what the first `done` writes have changed: see store/backup/live_copy.py.
local function log_changes(done)
  -- By command, how far apart the members that it names are. Any other may change all of a key.
  local steps = {HSET = 2, HSETNX = 2, HINCRBY = 2, HDEL = 1, SADD = 1, SREM = 1, ZADD = 1, ZINCRBY = 1, ZREM = 1}
  local changes = {{world_key}}
  for index = 1, done do
    local command = writes[index]
    if command[1] == 'XADD' or command[1] == 'XTRIM' then
      changes[#changes + 1] = {command[2], {command[1] == 'XADD' and command.reply or nil}}
    elseif steps[command[1]] then
      local members = {}
      for at = 3, #command, steps[command[1]] do
        members[#members + 1] = command[at]
      end
      changes[#changes + 1] = {command[2], members}
    else
      for at = 2, last_key_in(command) do
        changes[#changes + 1] = {command[at]}
      end
    end
  end
  -- A snapshot whose log has expired, or takes no entry, leaves the list, and so knows that it is spoilt.
  local listed, kept, packed = pcall_redis('HGET', world_key, 'snapshots'), '', cmsgpack.pack(changes)
  for id in string.gmatch(type(listed) == 'string' and listed or '', '%x+') do
    if type(pcall_redis('XADD', prefix .. 'snapshot:' .. id, 'NOMKSTREAM', '0-*', 'changes', packed)) == 'string' then
      kept = kept .. id .. ' '
    end
  end
  if listed and kept ~= listed then
    redis.call('HSET', world_key, 'snapshots', kept)
  end
  if kept == '' then
    pcall_redis('HDEL', world_key, 'snapshots')
  end
end

-- What cannot be written is saved, and no other script runs until handle_damage.lua has finished it.
local function apply()
  require_permission({'HSET', world_key, 'unfinished', ''})
  for index = 1, #writes do
    local reply = pcall_redis(unpack(writes[index]))
    if type(reply) == 'table' and reply.err then
      local rest = {}
      for left = index, #writes do
        rest[#rest + 1] = writes[left]
      end
      redis.call('HSET', world_key, 'unfinished', cmsgpack.pack(rest[1][2], reply.err, rest))
      if world.snapshots then
        log_changes(index - 1)
      end
      return {'unfinished', rest[1][2], reply.err}
    elseif world.snapshots then
      writes[index].reply = reply
    end
  end
  if world.snapshots then
    log_changes(#writes)
  end
end

local function checksum(data)
  return sub(redis.sha1hex(data), 1, 8)
end

local function as_count(stored)
  return tonumber(string.match(stored or '0', '^%d+$'))
end

local function checksum_of(fields)
  local names = fields._names
  local words, count = {sub(fields._key, #prefix + 1)}, 1
  for index = 1, #names do
    local name = names[index]
    if fields[name] then
      words[count + 1], words[count + 2], count = name, fields[name], count + 2
    end
  end
  return checksum(table.concat(words, '\n'))
end

-- The checksummed fields of a hash, and whether they match.
local function read_fields(kind, record_key)
  local names = FIELDS[kind]
  local values = checked(pcall_redis('HMGET', record_key, 'sum', unpack(names)), 'HMGET', record_key)
  local fields, exists = {_key = record_key, _names = names}, values[1]
  for index = 1, #names do
    local value = values[index + 1]
    if value then
      fields[names[index]], exists = value, true
    end
  end
  return fields, not exists or values[1] == checksum_of(fields)
end

local function record(kind, record_key)
  if not records[record_key] then
    local fields, is_valid = read_fields(kind, record_key)
    if not is_valid then
      damaged('record', record_key)
    end
    records[record_key] = fields
  end
  return records[record_key]
end

-- A value of false removes its field.
local function update(fields, changes)
  local names, command, count = fields._names, {'HSET', fields._key, 'sum', ''}, 4
  for index = 1, #names do
    local name = names[index]
    local value = changes[name]
    if value then
      fields[name] = type(value) == 'number' and text(value) or value
      command[count + 1], command[count + 2], count = name, fields[name], count + 2
    elseif value == false and fields[name] then
      fields[name] = nil
      enqueue({'HDEL', fields._key, name})
    end
  end
  command[4] = checksum_of(fields)
  enqueue(command)
end

local function erase(fields)
  for _, name in ipairs(fields._names) do
    fields[name] = nil
  end
  write('DEL', fields._key)
end

local counters = {}

local function counter(name)
  counters[name] = counters[name] or as_count(read('HGET', world_key, name)) or damaged('counter', world_key)
  return counters[name]
end

local function count(name, step)
  counters[name] = math.max(0, counter(name) + (step or 1))
  write('HSET', world_key, name, counters[name])
  return counters[name]
end

-- ARGV[2] and ARGV[3] are the id and the count of commits that the caller has seen, if any.
local function refusal_of_world(needs)
  local is_any_world = needs == 'nothing' and ARGV[2] == ''
  if is_any_world and read('TYPE', world_key).ok ~= 'hash' then
    return nil
  end
  local commits
  world.format, world.id, world.epoch, world.unfinished, world.snapshots, commits =
    unpack(read('HMGET', world_key, 'format', 'id', 'epoch', 'unfinished', 'snapshots', 'commits'))
  counters.commits = as_count(commits)
  if is_any_world then
    return nil
  elseif not (world.format or world.id) then
    return {'no_world', prefix}
  elseif world.format ~= FORMAT then
    return {'other_format', world.format}
  elseif ARGV[2] ~= '' and ARGV[2] ~= world.id then
    return {'other_world', world.id}
  elseif ARGV[3] ~= '0' and counter('commits') < tonumber(ARGV[3]) then
    return {'gone_back', counter('commits')}
  elseif world.unfinished and needs == 'whole world' then
    return {'damage', {'unfinished', select(2, cmsgpack.unpack_limit(world.unfinished, 2))}}
  end
end

local function run(needs, main)
  local is_done, reply = pcall(function() return refusal_of_world(needs) or main() end)
  if damage then
    return {'damage', damage}
  elseif not is_done then
    return redis.error_reply(reply)
  end
  damage = #writes > 0 and apply()
  if damage then
    return {'damage', damage}
  end
  return {reply[1], reply[2] or false, counters.commits or 0}
end
