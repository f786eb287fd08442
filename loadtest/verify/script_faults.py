"""Makes commands fail inside the store's scripts."""

from store.client.requests import script

# What a busy world's scripts write with, and read with.
WRITING_COMMANDS = ("hset", "xadd", "xtrim", "hincrby", "sadd", "srem")
READING_COMMANDS = ("hget", "hmget", "smembers", "xrange")
PLANTED = "planted in"

# Stands in for Redis's own library.
_FAILING = """
local real, calls = redis, 0
local redis = setmetatable({}, {__index = real})
function redis.pcall(...)
  calls = calls + 1
  return calls == %d and {err = 'ERR %s ' .. (...)} or real.pcall(...)
end
"""


def failing_source(name: str, number: int) -> str:
    """The script, with that one of its commands made to fail. They count from 1."""
    shebang, rest = script(name).source.split("\n", 1)
    return f"{shebang}\n{_FAILING % (number, PLANTED)}{rest}"
