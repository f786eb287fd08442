#!lua flags=allow-oom
-- It has no fence: a hung shard has lost its own by the time that it reports.
write('ZADD', game_key('crashes'), request.until_s, request.culprit)
write('ZREMRANGEBYRANK', game_key('crashes'), 0, -limits.MAX_CRASHES - 1)
return {'ok'}
