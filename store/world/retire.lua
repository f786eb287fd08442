#!lua flags=allow-oom
if not is_fenced() then
  end_incarnation(request.incarnation)
end
return {'ok'}
