"""Which folder may import which, `cimport` included."""

import ast
import re
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

from shard.plugins.registry import installed_games

ROOT = Path(__file__).parents[1]

GAMES = sorted(path.parent.name for path in ROOT.glob("shard/games/*/__init__.py"))
PACKAGES = ("protocol", "core_ext", "store", "shard", "gateway", "clients", "loadtest", "tessera")
SHARED_HEADERS = ("core_ext.buffers", "core_ext.packed_fields", "core_ext.watchdog", "core_ext.wire")
ANY_SHARD = ("protocol", "store", "shard")
# A module belongs to the innermost layer that holds it. It may import its own layer, and those listed.
MAY_IMPORT = {
    "protocol": (),
    "protocol.greed": ("protocol",),
    "protocol.isles": ("protocol",),
    "core_ext": (),
    "core_ext.buffers": (),
    "core_ext.packed_fields": (),
    "core_ext.wire": ("core_ext.packed_fields",),
    "core_ext.watchdog": ("core_ext.buffers",),
    "core_ext.engine": (*SHARED_HEADERS, "protocol"),
    "core_ext.relay": SHARED_HEADERS,
    "core_ext.greed": (*SHARED_HEADERS, "core_ext.engine", "protocol.greed"),
    "store": ("protocol",),
    "gateway": ("protocol", "store", "core_ext.relay"),
    "shard": ("protocol", "store", "core_ext.watchdog"),
    "shard.grid": (*ANY_SHARD, "core_ext.engine"),
    "shard.rooms": (*ANY_SHARD, "core_ext.engine"),
    "shard.admin": (*ANY_SHARD, "shard.grid"),
    "shard.games.greed": (
        *(*ANY_SHARD, "shard.grid", "shard.admin"),
        *("core_ext.engine", "core_ext.greed", "protocol.greed"),
    ),
    "shard.games.isles": (*ANY_SHARD, "shard.rooms", "protocol.isles"),
    "clients.python_bot": ("protocol", "protocol.greed", "protocol.isles"),
    "clients.desktop": ("protocol", "clients.python_bot"),
    "clients.web": (),
    "clients.web.export": ("protocol", "protocol.greed", "protocol.isles", "clients.desktop"),
    "tessera": (
        *ANY_SHARD,
        "shard.grid",
        "shard.admin",
        "gateway",
        "clients.web",
        "core_ext",
        "core_ext.engine",
        "core_ext.watchdog",
    ),
}
MAY_IMPORT["loadtest"] = tuple(layer for layer in MAY_IMPORT if layer != "tessera")
# These serve every game, and so may name none, nor anything that only one of ours has.
KNOW_NO_GAME = (
    *("gateway/**/*", "store/**/*", "tessera/**/*", "protocol/*", "core_ext/relay/*", "core_ext/engine/*"),
    *(
        "shard/*",
        "shard/grid/*",
        "shard/rooms/*",
        "shard/admin/*",
        "clients/web/sdk/*",
        "clients/web/common/**/*",
    ),
)
GAMES_FEATURES = (
    "mechs?",
    "turrets?",
    "army",
    "quests?",
    "villages?",
    "leaderboards?",
    "castles?",
    "realms?",
)
# Browsers have kept their logins under this name since 0.1.0.
STORED_NAME = 'const PREFIX = "isles.";'

_FROM = re.compile(r"^[ \t]*from ([\w.]+) (c?import) (\([^)]*\)|.*)", re.MULTILINE)
_PLAIN = re.compile(r"^[ \t]*(c?import) (.*)", re.MULTILINE)


def is_within(module, package):
    return f"{module}.".startswith(f"{package}.")


def layer_of(module):
    return max((layer for layer in MAY_IMPORT if is_within(module, layer)), key=len, default=None)


def module_of(path):
    return ".".join(path.relative_to(ROOT).with_suffix("").parts)


def sources(*suffixes):
    return sorted(path for name in PACKAGES for path in (ROOT / name).rglob("*") if path.suffix in suffixes)


def names_in(listed):
    return re.findall(r"(?:^\(?|,)\s*([\w.*]+)", re.sub(r"#.*", "", listed))


def cython_imports(text):
    """Each keyword, with the full name of what it brings in."""
    for module, keyword, listed in _FROM.findall(text):
        yield from ((keyword, f"{module}.{name}") for name in names_in(listed))
    for keyword, listed in _PLAIN.findall(text):
        yield from ((keyword, name) for name in names_in(listed))


def python_imports(text):
    for node in ast.walk(ast.parse(text)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{'.' * node.level}{node.module or ''}.{alias.name}" for alias in node.names)


def imports_of(path):
    text = path.read_text("utf-8")
    return python_imports(text) if path.suffix in (".py", ".pyi") else (n for _, n in cython_imports(text))


def is_allowed(module, imported):
    if imported.startswith(".") or is_within(imported, "tests"):
        return False  # A relative import would slip past this test.
    if imported.partition(".")[0] not in PACKAGES:
        return True
    layer = layer_of(module)
    return layer is not None and layer_of(imported) in (layer, *MAY_IMPORT[layer])


def test_each_folder_imports_only_what_it_may():
    found = [(path, name) for path in sources(".py", ".pyi", ".pyx", ".pxd") for name in imports_of(path)]
    assert {path.suffix for path, _ in found} == {".py", ".pyi", ".pyx", ".pxd"}
    assert [(str(path), name) for path, name in found if not is_allowed(module_of(path), name)] == []


def lines_naming(words, patterns):
    named = re.compile(rf"(?<![a-z])({'|'.join(words)})(?![a-z])", re.IGNORECASE)
    found = [
        [path for path in ROOT.glob(each) if path.suffix in (".py", ".pyx", ".pxd", ".lua", ".js", ".html")]
        for each in patterns
    ]
    assert all(found)
    return [
        f"{path}: {line}"
        for paths in found
        for path in paths
        for line in path.read_text("utf-8").splitlines()
        if named.search(line) and line != STORED_NAME
    ]


def test_what_serves_every_game_names_none():
    assert lines_naming([*GAMES, *GAMES_FEATURES, r"shard\.games"], KNOW_NO_GAME) == []


def test_each_game_s_folder_is_an_entry_point_of_its_own_name():
    assert list(installed_games()) == GAMES


def test_no_cimport_is_circular():
    headers = set(map(module_of, sources(".pxd")))
    needs = {}
    for path in sources(".pyx", ".pxd"):
        names = [name for keyword, name in cython_imports(path.read_text("utf-8")) if keyword == "cimport"]
        needed = {header for header in headers if any(is_within(name, header) for name in names)}
        needs.setdefault(module_of(path), set()).update(needed - {module_of(path)})
    # Raises CycleError, which names the modules.
    order = list(TopologicalSorter(needs).static_order())
    assert order.index("core_ext.relay.connections") < order.index("core_ext.relay.relay")


@pytest.mark.parametrize(
    ("module", "line"),
    [
        ("core_ext.engine.grid", "from core_ext.greed.state cimport Game"),
        ("core_ext.relay.relay", "cimport libc.stdint, core_ext.engine.state as state"),
        ("gateway.links", "from core_ext import (\n    relay,  # fine\n    engine,\n)"),
        ("shard.games.isles.game", "from shard.games.greed.messages import Letter"),
        ("store.world", "    import protocol.greed"),
        ("shard.grid.world", "from core_ext.greed.core import GreedCore"),
        ("shard.tick", "from shard.rooms import server"),
        ("tessera.cli", "from loadtest.commands import bench"),
        ("loadtest.bench.generator", "from tessera.cli import main"),
        ("shard.tick", "from ..gateway import links"),
    ],
)
def test_a_breach_is_noticed(module, line):
    assert sum(not is_allowed(module, name) for _, name in cython_imports(line)) == 1
