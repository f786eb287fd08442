-- Whether the world is closed, and to whom.
local function door_record()
  return record('door', key('door'))
end

local function is_door_closed(now_s)
  local closes = door_record().closes
  return closes ~= nil and (tonumber(closes) or 0) <= now_s
end

-- For `Door.decode`.
local function door_reply()
  local door = door_record()
  return {tonumber(door.number) or 0, door.closes and (tonumber(door.closes) or 0) or false, door.message or '', door.motd or ''}
end

-- `account` is nil for a newcomer, and for a token that is unknown.
local function door_refusal(account)
  if is_door_closed(request.now) and not (account and account_of(account).pass) then
    return {'door_closed', door_reply()}
  end
end
