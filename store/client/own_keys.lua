-- A key that comes from a snapshot, or from a backup of a world with another name, has that world's prefix.
local function own_key(any_key)
  return prefix .. string.gsub(any_key, '^{.-}:', '')
end

local function in_this_world(command)
  for index = 2, last_key_in(command) do
    command[index] = own_key(command[index])
  end
  return command
end
