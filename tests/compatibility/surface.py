"""The public surface, as groups of facts. A fact that starts with ! is something that a user has to give.

A later release may have more facts, but no fewer, and may demand no more.
"""

import inspect
import json
import urllib.error
from dataclasses import MISSING, fields, is_dataclass
from enum import Enum
from pathlib import Path
from typing import Literal, get_args, get_origin, get_type_hints

import typer.main
from prometheus_client.parser import text_string_to_metric_families
from pydantic import BaseModel

import clients.python_bot as sdk
from clients.python_bot import isles, notices
from clients.python_bot.pilots.commands import Command
from protocol import greed, session, view
from shard.games.greed import content as greed_content
from shard.games.greed.messages import GreedBody
from shard.games.greed.rules.progress import Progress
from shard.games.isles import content as isles_content
from shard.games.isles import records, rules
from shard.grid.messages import GridBody
from shard.rooms.records import RoomMessage
from tessera.cli import build_app
from tessera.settings import Settings
from tests.compatibility.recordings import run_json
from tests.support.live_world import fetch

LISTING = Path(__file__).with_name("surface.txt")
# What has attributes that only an instance shows.
SAMPLES = (
    sdk.View(),
    sdk.ClientCore(name="Ada"),
    isles.IslesCore(name="Ada"),
    sdk.Refused(sdk.Outcome.BUSY),
    *(kind("", "") for kind in (sdk.AccountRefused, sdk.Disconnected)),
)
# These leave out a value that is the default, so their defaults are part of the format.
STORED = {
    "notes": Progress,
    **{f"message.{kind.model_fields['type'].default}": kind for kind in get_args(GridBody | GreedBody)},
    "isles.post": RoomMessage[isles.Host],
    "isles.table": records.MatchStatus,
    "isles.card": records.StoredCard,
    "isles.world": rules.World,
}
ROUTES = {
    "web": ("", "greed", "isles", "ws"),
    "ops": ("", "metrics", "livez", "readyz", "targets"),
    "shard": ("metrics", "livez", "readyz"),
    "gateway": ("metrics", "livez", "readyz"),
}


def read():
    lines = (line.partition(": ") for line in LISTING.read_text("utf-8").splitlines())
    return {group: set(facts.split()) for group, _, facts in lines}


def write(groups):
    lines = (f"{group}: {' '.join(sorted(facts))}\n" for group, facts in sorted(groups.items()) if facts)
    LISTING.write_text("".join(lines), "utf-8")


def _demands(facts):
    return {fact for fact in facts if fact.startswith("!")}


def merged(listed, today):
    more = {
        group: facts | (today.get(group, set()) - _demands(today.get(group, ())))
        for group, facts in listed.items()
    }
    return today | more


def breaches(listed, today):
    for group, facts in listed.items():
        now = today.get(group, set())
        yield from (f"{group} has lost {fact}" for fact in sorted(facts - _demands(facts) - now))
        yield from (f"{group} now demands {fact[1:]}" for fact in sorted(_demands(now) - facts))


# The code


def of_the_code():
    groups = dict(_commands("tessera", typer.main.get_command(build_app())))
    groups["settings"] = set(Settings.model_fields)
    for prefix, module in (("sdk", sdk), ("sdk.isles", isles), ("sdk.notices", notices)):
        groups[prefix] = set(module.__all__)
        for name in module.__all__:
            groups.update(_describe(f"{prefix}.{name}", getattr(module, name)))
    groups["sdk.Pilot.decide()"] = {"send"} & set(dir(Command))
    for table in (session.ClientFrame, session.ServerFrame, session.ErrorCode, view.Op, greed.Verb):
        groups.update(_describe(f"wire.{table.__name__}", table))
    groups["wire.fields"] = {f"{field.name}={field.number}" for field in greed.FIELDS}
    groups["wire.arguments"] = {
        f"{verb.name}={len(verb.arguments)}{'+text' * verb.has_text}" for verb in greed.Verb
    }
    for name, kind in STORED.items():
        groups.update(_record(f"stored.{name}", kind))
    groups.update(_record("content.greed", greed_content.Content))
    for game, content in (("greed", greed_content.load_content()), ("isles", isles_content.load_content())):
        groups.update({f"keys.{game}.{name}": set(rows) for name, rows in content if isinstance(rows, dict)})
    return groups


def _commands(path, command):
    facts, position = {"--help"}, 0
    for parameter in command.params:
        if getattr(parameter, "hidden", False):
            continue
        is_flag = parameter.opts[0].startswith("-")
        names = (
            [*parameter.opts, *parameter.secondary_opts] if is_flag else [f"#{(position := position + 1)}"]
        )
        facts.update(names, (f"{names[0]}:{each}" for each in _choices(parameter.type_descriptor.annotation)))
        facts.update([f"!{names[0]}"] * parameter.required)
    yield path, facts
    for name, each in getattr(command, "commands", {}).items():
        if not each.hidden:
            yield from _commands(f"{path} {name}", each)


def _describe(path, thing):
    if inspect.isfunction(thing):
        yield path, _signature(thing)
    elif not inspect.isclass(thing):
        return
    elif issubclass(thing, Enum):
        yield path, {f"{name}={member.value}" for name, member in thing.__members__.items()}
    elif _is_record(thing):
        yield from _record(path, thing)
    elif issubclass(thing, tuple):
        yield path, {",".join(thing._fields)}
    else:
        yield from _class(path, thing)


def _class(path, kind):
    names = {*dir(kind), *(name for each in SAMPLES if isinstance(each, kind) for name in vars(each))}
    names = {name for name in names - set(dir(Exception)) if not name.startswith("_")}
    exported = {getattr(sdk, name) for name in sdk.__all__ if inspect.isclass(getattr(sdk, name))}
    facts = names | {f"is:{base.__name__}" for base in kind.__mro__[1:] if base in exported}
    yield path, facts
    if not issubclass(kind, Exception):
        yield f"{path}()", _signature(kind.__init__)
    for name in names:
        if inspect.isfunction(member := getattr(kind, name, None)):
            yield f"{path}.{name}", _signature(member)


def _signature(function):
    facts = {"async" if inspect.iscoroutinefunction(function) else "call"}
    parameters = (each for each in inspect.signature(function).parameters.values() if each.name != "self")
    for position, each in enumerate(parameters, 1):
        facts.add(each.name if each.kind == each.KEYWORD_ONLY else f"{position}:{each.name}")
        facts.update([f"!{each.name}"] * (each.default is each.empty))
    return facts


def _is_record(kind):
    return inspect.isclass(kind) and (is_dataclass(kind) or issubclass(kind, BaseModel))


def _members(kind):
    """Each field's name, type and default."""
    if issubclass(kind, BaseModel):
        for name, field in kind.model_fields.items():
            default = MISSING if field.is_required() else field.get_default(call_default_factory=True)
            yield field.alias or name, field.annotation, default
    else:
        hints = get_type_hints(kind)
        for field in fields(kind):
            default = field.default if field.default_factory is MISSING else field.default_factory()
            yield field.name, hints[field.name], default


def _record(path, kind, within=()):
    facts = set()
    for name, annotation, default in _members(kind):
        if name.startswith("_"):
            continue
        facts |= {name, f"!{name}"} if default is MISSING else {name}
        if isinstance(default, int | str):
            facts.add(f"{name}={json.dumps(default).replace(' ', '_')}")
        facts.update(f"{name}:{choice}" for choice in _choices(annotation))
        for part in _parts(annotation):
            if _is_record(part) and part not in (kind, *within):
                yield from _record(f"{path}.{name}", part, (kind, *within))
    yield path, facts


def _choices(annotation):
    return [choice for part in _parts(annotation) if get_origin(part) is Literal for choice in get_args(part)]


def _parts(annotation):
    yield annotation
    for argument in get_args(annotation):
        yield from _parts(argument)


# A running world


def of_a_world(world, folder):
    status = run_json("status", "--data", world.data)
    sites = {
        each["role"]: (each["metrics_url"] or "").removesuffix("metrics") for each in status["processes"]
    }
    sites |= {"web": world.web_url, "ops": status["ops_url"]}
    groups = {}
    for role, paths in ROUTES.items():
        groups[f"served.routes.{role}"] = {f"/{path}" for path in paths if _is_served(sites[role] + path)}
        if "metrics" in paths:
            groups[f"served.metrics.{role}"] = set(_metrics(sites[role] + "metrics"))
    with fetch(sites["ops"] + "targets") as targets:
        groups["served.targets"] = set(_keys(json.load(targets)))
    backup = folder / "surface.backup"
    content = [world.settings["content"]] if "content" in world.settings else []
    arguments = {"backup": [backup], "admin find": ["Cy"], "admin reload": [*content, "--shipped"]}
    for command in ("status", "audit", "admin reports", "admin log", *arguments):
        printed = run_json(*command.split(), *arguments.get(command, ()), "--data", world.data)
        groups[f"served.json.{command}"] = set(_keys(printed))
    groups["served.json.restore"] = set(_keys(run_json("restore", backup, "--data", folder / "restored")))
    return groups


def _is_served(url):
    try:
        fetch(url).close()
    except urllib.error.HTTPError as error:
        return error.code != 404
    return True


def _metrics(url):
    with fetch(url) as response:
        families = text_string_to_metric_families(response.read().decode())
    for family in (each for each in families if each.name.startswith("tessera_")):
        yield f"{family.name}:{family.type}"
        labels = {label for sample in family.samples for label in sample.labels} - {"le"}
        yield from (f"{family.name}{{{label}}}" for label in labels)


def _keys(value, path=""):
    if isinstance(value, list):
        for each in value:
            yield from _keys(each, path)
    elif isinstance(value, dict):
        for key, each in value.items():
            yield path + key
            # An action's details are the verb's own.
            if key != "details":
                yield from _keys(each, f"{path}{key}.")
