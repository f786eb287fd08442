-- Codes that bring whoever has one into a party. Only their hashes are stored.
local function code_key(hash)
  return game_key('invitation-code', hash)
end

-- The hashes of an account's latest codes, used or not, the newest first.
local function codes_key(account)
  return game_key('invitation-codes', account)
end

local function drop_codes(account, kept)
  for _, hash in ipairs(read('LRANGE', codes_key(account), kept, -1)) do
    write('DEL', code_key(hash))
  end
end
