#!lua flags=no-writes
return {is_fenced() and 'fenced' or 'ok'}
