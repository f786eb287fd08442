"""What `npm pack` makes of a fresh checkout, installed in a project that plays in a real world."""

import json
import os
import re
import shutil
import signal
import socket
import subprocess

import pytest

from protocol.greed import Outcome
from tests.clients.web.sdk.node import HERE, program
from tests.support.live_world import LIMIT_S, ROOT, LiveWorld

pytestmark = pytest.mark.slow

EXAMPLES = re.findall(r"```js\n(.*?)```", (ROOT / "docs/javascript-sdk.md").read_text("utf-8"), re.DOTALL)
CONSUMER = """
import { type Login, LoginRefused } from "tessera-sdk";
import { connect, type GameEvent, type Place, placeOf } from "tessera-sdk/greed";
import type { Catalog } from "tessera-sdk/greed/catalog";
import type { Thing } from "tessera-sdk/greed/notices";
import { IslesSession } from "tessera-sdk/isles";
import type { Board } from "tessera-sdk/isles/messages";

const login: Login = { name: "Ada" };
const ada = await connect("http://127.0.0.1:7778", login);
const known: [Place, Catalog, Thing[], bigint] =
  [placeOf(ada.view.me), ada.view.catalog, ada.view.slots, ada.view.me.id];
const board: Board | null = new IslesSession(login).view.board;
const code: string = new LoginRefused("full", "").code;
ada.on("event", (event: GameEvent) => event.source?.hp);
// @ts-expect-error
await ada.move("up");
// @ts-expect-error
await ada.use(1);
// @ts-expect-error
ada.on("notice", (notice) => notice.text);
// @ts-expect-error
await new IslesSession(login).request({ do: "say" });
"""


def run(name, *words, cwd):
    """It must exit by itself."""
    command = [program(str(name)), *map(str, words)]
    ran = subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=LIMIT_S)
    assert ran.returncode == 0, ran.stdout + ran.stderr
    return ran.stdout


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    web = tmp_path_factory.mktemp("checkout") / "web"
    shutil.copytree(
        ROOT / "clients/web", web, ignore=shutil.ignore_patterns("node_modules", "types", "*.tgz")
    )
    return web


@pytest.fixture(scope="module")
def project(checkout, tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    quick = "--prefer-offline", "--no-audit", "--no-fund"
    packing = run("npm", "pack", "--json", "--pack-destination", folder, *quick, cwd=checkout / "sdk")
    (folder / "package.json").write_text('{"type": "module"}')
    run("npm", "install", f"./{json.loads(packing)[0]['filename']}", *quick, cwd=folder)
    shutil.copy(HERE / "user.mjs", folder)
    return folder


@pytest.fixture(scope="module")
def world(project, tmp_path_factory):
    with LiveWorld(data=tmp_path_factory.mktemp("world"), shards=1, isles_shards=1) as running:
        yield running.up()
        assert "Traceback" not in running.supervisor.output


def test_it_has_the_licences_of_the_libraries_in_it(project):
    libraries = list((project / "node_modules/tessera-sdk/vendor").glob("*.js"))
    assert len(libraries) == len(list((ROOT / "clients/web/sdk/vendor").glob("*.js"))) > 0
    assert all("Permission to use" in each.read_text("utf-8") for each in libraries)


def test_its_types_take_the_examples_and_refuse_wrong_calls(project, checkout):
    sources = {f"source{at}.ts": text for at, text in enumerate([CONSUMER, *EXAMPLES])}
    for name, text in sources.items():
        (project / name).write_text(text, "utf-8")
    options = "--noEmit", "--strict", "--module", "nodenext", "--target", "es2022"
    assert run(checkout / "node_modules/.bin/tsc", *options, *sources, cwd=project) == ""


def test_the_examples_play_both_games(project, world):
    greed, isles = (
        run("node", "--input-type=module", "-e", re.sub(r"http://[\d.:]+", world.web_url, each), cwd=project)
        for each in EXAMPLES
    )
    assert re.fullmatch(r"Ada: Hello\nyou are in no party\n\d+ \d+ [1-9]\d*\n", greed)
    assert isles == "Turn 2\n"


def test_a_login_that_fails_says_why_and_lets_node_exit(project, world):
    def failure(address, name="Cy"):
        return run("node", "user.mjs", address, name, cwd=project)

    assert failure(world.web_url, "!").startswith("bad_name: LoginRefused: ")
    assert re.match(r"unreachable: .*web port", failure(f"http://127.0.0.1:{world.port}"))
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        assert re.match(r"unreachable: .*ECONNREFUSED", failure(f"http://127.0.0.1:{deaf.getsockname()[1]}"))


def test_no_command_is_lost_or_doubled_when_the_gateway_is_killed(project, world):
    command = [program("node"), "user.mjs", world.web_url, "Di", "survive"]
    gateway = world.process("gateway")["pid"]
    with subprocess.Popen(command, cwd=project, stdout=subprocess.PIPE, text=True) as user:
        try:
            assert user.stdout.readline() == "playing\n"
            os.kill(gateway, signal.SIGKILL)
            played = json.loads(user.communicate(timeout=LIMIT_S)[0])
        finally:
            user.kill()
    assert user.returncode == 0
    assert played["outcomes"] == [Outcome.WAITED] * played["applied"]
