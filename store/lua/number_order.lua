#!lua
return {'ok', count('orders')}
