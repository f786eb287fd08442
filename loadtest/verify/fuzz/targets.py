"""Every target, by name. One passes by returning: any exception is a finding."""

from collections.abc import Callable
from functools import partial

from loadtest.verify.fuzz import commands, holdings, live, stored, streams
from loadtest.verify.fuzz.case import FuzzCase
from loadtest.verify.fuzz.corpus import Corpus

Target = Callable[[Corpus, FuzzCase], None]

TARGETS: dict[str, Target] = {
    "proxy": streams.proxy,
    "http": streams.http,
    "frames": partial(streams.relayed_stream, is_websocket=False),
    "websocket": partial(streams.relayed_stream, is_websocket=True),
    "sessions": live.sessions,
    "commands": commands.commands,
    "isles-commands": live.isles_commands,
    "links-to-shard": live.links_to_shard,
    "links-to-gateway": live.links_to_gateway,
    "chunks": partial(stored.own_land, stored.in_part),
    "journals": partial(stored.own_land, stored.in_journal),
    "heads": partial(stored.own_land, stored.in_head),
    "ghosts": stored.ghosts,
    "messages": stored.messages,
    "offline-records": stored.offline_records,
    "flags": holdings.flags,
    "parcels": holdings.parcels,
    "isles-parts": stored.isles_parts,
    "isles-messages": stored.isles_messages,
}
