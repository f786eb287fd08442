#!lua
return {'ok', count(keys.ADMIN_ACTION_COUNT)}
