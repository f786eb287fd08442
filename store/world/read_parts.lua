#!lua flags=no-writes
return {'ok', read_parts(request.zone, request.parts)}
