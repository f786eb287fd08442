-- Goes before each staging script, in place of the prelude: they work on a world of any format, or
-- on none. KEYS[1] is the world's key, and ARGV[1] a msgpack map.
local request = cmsgpack.unpack(ARGV[1])
local prefix = string.match(KEYS[1], '^.*}') .. ':'
local owner_key = prefix .. 'staging:owner'

local function starts(text, start)
  return string.sub(text, 1, #start) == start
end

-- What any use of the world changes, as one digest.
local function fingerprint()
  -- A damaged world's keys may be of any type.
  local last_action = redis.pcall('LINDEX', prefix .. 'admin-log', -1)
  local fields = redis.pcall('HGETALL', KEYS[1])
  local facts = {type(last_action) == 'string' and last_action or ''}
  for index = 1, #fields, 2 do
    if fields[index] ~= 'snapshots' then
      table.insert(facts, redis.sha1hex(fields[index] .. '=' .. fields[index + 1]))
    end
  end
  table.sort(facts)
  return redis.sha1hex(table.concat(facts))
end
