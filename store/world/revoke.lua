#!lua flags=allow-oom
if is_fenced() then
  return {'fenced'}
end
if shard_of(request.suspect).heartbeat ~= request.heartbeat then
  return {'alive'}
end
end_incarnation(request.suspect)
return {'ok'}
