-- Making an account of the request's `name`, `name_key`, `look` and `tag`.
local function is_name_taken()
  return read('HEXISTS', key('names'), request.name_key) + read('HEXISTS', key('names'), request.look) > 0
end

local function create_account()
  local account
  -- The counter has no checksum.
  repeat
    account = text(count('accounts'))
  until read('EXISTS', key('account', account)) == 0
  local has_look = request.look ~= request.name_key
  write('HSET', key('names'), request.name_key, account, request.look, account)
  update(account_of(account), {name = request.name, name_key = request.name_key, look = has_look and request.look, tag = request.tag})
  if has_look then
    count('looks')
  end
  if request.tag then
    write('SADD', key('tagged', request.tag), account)
  end
  return account
end
