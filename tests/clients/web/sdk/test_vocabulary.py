"""What the SDK copies from elsewhere: numbers, types, its version and GREED's actions."""

import inspect
import json
import re
import tomllib

import pytest

from clients.python_bot import ClientCore
from clients.python_bot.actions import Actions
from clients.web.export.vocabulary import SDK, render
from protocol.greed import Verb
from tests.clients.web.sdk.frames import joined
from tests.clients.web.sdk.node import BigInt, Session
from tests.protocol.test_vectors import TYPES
from tests.support.live_world import ROOT
from tests.support.typescript import types_in

ACTIONS = [name for name in vars(Actions) if name[0] != "_"]
WORDS = {"direction": "west", "rank": 2, "code": "http://127.0.0.1/greed#invite=ab-cd"}


def test_the_generated_files_are_up_to_date():
    stale = [path for path, text in render().items() if path.read_text("utf-8") != text]
    assert stale == [], "run python -m clients.web.export.vocabulary"


def test_the_catalogs_types_are_the_documented_ones():
    source = (SDK / "greed/catalog.ts").read_text("utf-8")
    source = source.replace(": Effects;", ": Record<string, number>;")
    source = source.replace(": Surface;", f": {re.search('type Surface = (.*);', source)[1]};")
    source = re.sub(r"interface (\w+) {(.*?)}", r"type \1 = {\2};", source, flags=re.DOTALL)
    typed = types_in("```ts\n" + re.sub(r":\s+\| ", ": ", source) + "```")
    assert "Catalog" in typed
    assert typed == {name: TYPES[name] for name in typed}


def test_the_version_is_the_projects():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    assert json.loads((SDK / "package.json").read_text("utf-8"))["version"] == project["version"]


def camel(name):
    return re.sub(r"_(\w)", lambda found: found[1].upper(), name)


def arguments_of(action):
    """All differ, so that two in the wrong order show."""
    _, *parameters = inspect.signature(getattr(Actions, action)).parameters.values()
    return [
        WORDS.get(each.name)
        or {int: 300 + at, str: f"Ünï 😀 {at}"}.get(each.annotation, BigInt(2**64 - 1 - at))
        for at, each in enumerate(parameters)
    ]


def test_both_sdks_have_the_same_actions(node):
    theirs = node.run("""const actions = Object.getPrototypeOf(greed.GreedSession).prototype;
        return Object.getOwnPropertyNames(actions).filter((name) => name !== "constructor");""")
    assert sorted(theirs) == sorted(map(camel, ACTIONS))


def test_each_action_sends_the_same_bytes_in_both(node):
    calls = [
        *((name, arguments_of(name)) for name in ACTIONS),
        ("target", [None]),
        ("pay_upkeep", [BigInt(1)]),
    ]
    expected, verbs = {}, set()
    for at, (name, arguments) in enumerate(calls):
        core = ClientCore(name="Ada")
        core.receive(joined("greed"), 0)
        verbs.add(getattr(core, name)(*arguments).verb)
        expected[f"{at} {camel(name)}"] = core.data_to_send(0)
    sent = node.run(
        """return new Map(calls.map(([name, values], at) => {
            const session = sessionOf("greed");
            session.receive(opening);
            // The first is given as an entity is, and any others as ids.
            session[name](...values.map((each, at) => typeof each === "bigint" && !at ? { id: each } : each));
            return [`${at} ${name}`, session.dataToSend()];
        }));""",
        calls=[(camel(name), arguments) for name, arguments in calls],
        opening=joined("greed"),
    )
    assert sent == expected
    assert verbs == set(Verb)


@pytest.mark.parametrize(
    "call",
    [
        "move('up')",
        "use(-1n)",
        "use(2n ** 64n)",
        "use(2 ** 53)",
        "use({})",
        "deploy(1n, 1.5, 1)",
        "orderGo(1n, 2 ** 16, 0)",
        "say('x'.repeat(201))",
        "invite('x'.repeat(25))",
        "foundClan('A', 'AA', 2 ** 24)",
        "setRank('Bo', 3)",
    ],
)
def test_a_wrong_argument_throws_and_nothing_is_sent(node, call):
    session = Session(node, "greed").receive(joined("greed"))
    assert node.run(f"try {{ session.{call}; }} catch (error) {{ return error.name; }}") == "RangeError"
    assert session.sent() == b""
