#!lua flags=allow-oom
if not is_fenced() then
  void(request.incarnation)
end
return {'ok'}
