#!lua
--include invitation_codes
local account, codes = request.account, codes_key(request.account)
-- The world's secret makes it unguessable, and the last code makes it new.
local seed = {read('HGET', world_key, 'secret'), 'invitation', account, text(request.now_s), read('LINDEX', codes, 0) or ''}
local code = string.sub(redis.sha1hex(table.concat(seed, ' ')), 1, request.digits)
local hash = redis.sha1hex(code)
drop_codes(account, request.most - 1)
write('SET', code_key(hash), account, 'EX', request.lifetime_s)
write('LPUSH', codes, hash)
write('LTRIM', codes, 0, request.most - 1)
write('EXPIRE', codes, request.lifetime_s)
return {'ok', code}
