#!lua flags=allow-oom
if is_fenced() then
  return {'fenced'}
end
if shard_of(request.predecessor).cordoned then
  update(shard_of(request.incarnation), {cordoned = 1})
end
end_incarnation(request.predecessor, request.incarnation)
return {'ok'}
