-- Only a process with access to the store can make an account one of the world's own bots.
local function is_bot(account)
  return read('SISMEMBER', key('bots'), account) == 1
end
