-- What any script may ask about clans. groups.lua changes them.
local function clan_record(clan)
  return record('clan', game_key('clan', clan))
end

-- The number of an account's clan as the script began, or false.
local function clan_of(account)
  return read('HGET', game_key('clan-of'), account)
end

-- A clan's name, tag and colour. The name of one that has been dissolved is empty.
local function describe_clan(clan)
  local fields = clan_record(clan)
  if fields.name and not fields.damaged then
    return fields.name, fields.tag, tonumber(fields.colour)
  end
  return read('EXISTS', game_key('clan-members', clan)) == 1 and 'Clan ' .. clan or '', '', 0
end

local CLAN_NAME_KEYS = {'name_key', 'look', 'tag_key', 'tag_look'}

-- By the key of its name or its tag. The index has no checksum, so the clan must agree with it.
local function clan_named(name_key)
  local clan = read('HGET', game_key('clan-names'), name_key)
  for _, field in ipairs(clan and CLAN_NAME_KEYS or {}) do
    if clan_record(clan)[field] == name_key then
      return clan
    end
  end
  return false
end

local function release_clan_names(clan)
  for _, field in ipairs(CLAN_NAME_KEYS) do
    local name_key = clan_record(clan)[field]
    if name_key and read('HGET', game_key('clan-names'), name_key) == clan then
      write('HDEL', game_key('clan-names'), name_key)
    end
  end
end

-- Why no clan but this one may have these fields, if there is a reason.
local function clan_name_refusal(fields, clan)
  for index, field in ipairs(CLAN_NAME_KEYS) do
    if (clan_named(fields[field]) or clan) ~= clan then
      return {index <= 2 and 'name_taken' or 'tag_taken'}
    end
  end
end

local function name_clan(clan, fields)
  release_clan_names(clan)
  for _, field in ipairs(CLAN_NAME_KEYS) do
    write('HSET', game_key('clan-names'), fields[field], clan)
  end
  fields.damaged = false
  update(clan_record(clan), fields)
end
