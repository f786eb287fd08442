"""Flips one bit of a stored record, in one step, so that it also works under running servers."""

import random
from collections.abc import Iterable
from typing import Any, NamedTuple

import redis

from store.checksums import FIELDS
from store.keys import KEY_PREFIX

# By kind of key: its weight, and the starts of the fields that are records, or part of one.
_TARGETS = {
    "game:*:zone:*": (6, ("part:", "head", "sum", *FIELDS["zone"])),
    "game:*:journal:*": (3, ("records", "index")),
    "game:*:feed:*": (1, ("",)),
    "game:*:journaled": (1, ("",)),
    "game:*:inbox:*": (3, ("",)),
    "game:*:player:*": (3, ("record", "sum", *FIELDS["player"])),
    "account:*": (2, ("sum", *FIELDS["account"])),
    "game:*:shard:*": (1, ("",)),
    "game:*:mailbox:*": (1, ()),
    "game:*:claim:*": (2, ("sum", *FIELDS["claim"])),
    "game:*:reports": (1, ()),
    "game:*:ledger": (1, ("",)),
    "games": (1, ("",)),
}
TRIES = 10

# Returns the field or index, or nothing if the key has no record now, or another fault forbids it.
_FLIP = """
local key, choice, place, starts = KEYS[1], tonumber(ARGV[1]), tonumber(ARGV[2]), {unpack(ARGV, 3)}

local function flipped(value)
  local at = math.floor(place / 8) % #value + 1
  return value:sub(1, at - 1) .. string.char(bit.bxor(value:byte(at), 2 ^ (place % 8))) .. value:sub(at + 1)
end

-- In a list of fields and values.
local function flip_one(words)
  local found = {}
  for index = 1, #words, 2 do
    for _, start in ipairs(starts) do
      if words[index]:sub(1, #start) == start and words[index + 1] ~= '' then
        table.insert(found, index)
        break
      end
    end
  end
  table.sort(found, function(a, b) return words[a] < words[b] end)
  local index = #found > 0 and found[choice % #found + 1]
  if index then
    words[index + 1] = flipped(words[index + 1])
    return words[index], words[index + 1]
  end
end

local kind = redis.call('TYPE', key).ok
if not (redis.acl_check_cmd('HSET', key, '', '') and redis.acl_check_cmd('XADD', key, '*', '', '')) then
  return nil
elseif kind == 'hash' then
  local field, value = flip_one(redis.call('HGETALL', key))
  return field and redis.call('HSET', key, field, value) and field
elseif kind == 'list' then
  local index = choice % redis.call('LLEN', key)
  redis.call('LSET', key, index, flipped(redis.call('LINDEX', key, index)))
  return tostring(index)
elseif kind == 'stream' and redis.call('XLEN', key) > 0 then
  -- An entry cannot be changed, so the stream is written again. Mostly its latest are read.
  local entries = redis.call('XRANGE', key, '-', '+')
  local field = flip_one(entries[#entries - place % 97 % math.min(#entries, 20)][2])
  redis.call('DEL', key)
  for _, entry in ipairs(entries) do
    redis.call('XADD', key, entry[1], unpack(entry[2]))
  end
  return field
end
"""


class Flip(NamedTuple):
    key: str
    """Without the prefix that all keys share."""
    field: str

    @property
    def kind(self) -> str:
        return self.key.split(":")[2 if self.key.startswith("game:") else 0]

    @property
    def may_lose(self) -> bool:
        """Whether a shard that meets it before a repair may have to quarantine something of value."""
        return self.kind in ("zone", "journal", "inbox", "ledger", "unknown")

    @property
    def account(self) -> int | None:
        """Whose own record it is."""
        return int(self.key.rpartition(":")[2]) if self.kind in ("account", "player") else None


def flip_a_bit(client: redis.Redis, rng: random.Random, earlier: Iterable[Flip]) -> Flip | None:
    """In none of the keys of the `earlier` flips, since only one in each can be corrected."""
    raw: Any = client
    spared = {flip.key for flip in earlier}
    for pattern in rng.choices(list(_TARGETS), [weight for weight, _ in _TARGETS.values()], k=TRIES):
        if keys := sorted(
            {key.decode().removeprefix(KEY_PREFIX) for key in raw.keys(KEY_PREFIX + pattern)} - spared
        ):
            key, numbers = rng.choice(keys), (rng.getrandbits(30), rng.getrandbits(30))
            if field := raw.eval(_FLIP, 1, KEY_PREFIX + key, *numbers, *_TARGETS[pattern][1]):
                return Flip(key, field.decode())
    return None
