"""Renders GREED's declarations as the Cython headers that its core is built with."""

import re
from typing import get_args

from protocol import greed, limits, view
from protocol.greed.calls import Call
from protocol.greed.effects import BASE_EFFECTS, TURRET_EFFECTS, Effect
from protocol.headers import BANNER, constants_of, enum_header, enum_members, field_accessors, field_numbers


def _commands() -> str:
    """The prototypes of commands.pyx, so that a handler that is missing or misdeclared fails the build."""
    prototypes = branches = ""
    for verb in (verb for verb in greed.Verb if not verb.is_scripted):
        name = f"play_{verb.name.lower()}"
        if verb.takes_turn:
            prototypes += f"from core_ext.greed.moves cimport {name}\n"
        else:
            parameters = "".join(f", uint64_t {argument}" for argument in verb.arguments)
            prototypes += f"cdef int {name}(Game* game, Entity* mech{parameters}) noexcept nogil\n"
        arguments = "".join(f", command.arguments[{index}]" for index in range(len(verb.arguments)))
        branches += f"    if command.verb == {verb.value}:\n        return {name}(game, mech{arguments})\n"
    return f"""{BANNER}
from libc.stdint cimport uint64_t
from core_ext.engine.state cimport Command, Entity
from core_ext.greed.state cimport Game
{prototypes}
cdef inline int play_command(Game* game, Entity* mech, Command* command) noexcept nogil:
{branches}    return {greed.Outcome.FAILED.value}
"""


def _calls() -> str:
    """For each call, a function that appends it to a buffer."""
    calls = get_args(Call)
    text = f"""
from libc.stdint cimport int64_t
from core_ext.buffers cimport Buffer, put_bytes

cdef struct Call:
    int64_t kind
    int64_t values[{max(len(call._fields) for call in calls)}]
"""
    for kind, call in enumerate(calls):
        name = re.sub("(?=[A-Z])", "_", call.__name__).lower()
        parameters = "".join(f", int64_t {field}" for field in call._fields)
        values = "".join(f"    call.values[{index}] = {field}\n" for index, field in enumerate(call._fields))
        text += f"""
cdef inline void call{name}(Buffer* calls{parameters}) noexcept nogil:
    cdef Call call
    call.kind = {kind}
{values}    put_bytes(calls, &call, sizeof(call))
"""
    return text


def render_headers() -> dict[str, str]:
    return {
        "core_ext/greed/wire.pxd": enum_header(
            ((name, value) for name, value in constants_of(greed.limits) if name not in vars(limits)),
            enum_members("ORDER", greed.Order),
            enum_members("INTENT", greed.Intent),
            enum_members("EFFECT", Effect),
            [("EFFECTS", len(Effect))],
            [("BASE_EFFECTS", sum(1 << each for each in BASE_EFFECTS))],
            [("TURRET_EFFECTS", sum(1 << each for each in TURRET_EFFECTS))],
            [("MOST_ARMOUR", Effect.ARMOUR.greatest)],
            enum_members("KIND", greed.Kind),
            enum_members("VERB", greed.Verb),
            enum_members("OUTCOME", greed.Outcome),
            enum_members("EVENT", greed.EventKind),
            field_numbers(greed.FIELDS[len(view.ENGINE_FIELDS) :]),
        )
        + field_accessors(greed.FIELDS, without=view.ENGINE_FIELDS)
        + _calls(),
        "core_ext/greed/commands.pxd": _commands(),
    }
