"""A tester's own locustfile, beside ours and alone."""

import re
from importlib.metadata import version

import pytest

from loadtest.commands import swarm
from protocol.common.cli import CommandError
from tests.support.live_world import ROOT
from tests.support.swarm import PATIENT, PRELUDE, free_port, run_locust, run_swarm

pytestmark = pytest.mark.slow

SCOUT, HERMIT = re.findall(r"```python\n(.*?)```", (ROOT / "docs/load-testing.md").read_text(), re.DOTALL)
DONE_AFTER = """
awaited = {}

@events.request.add_listener
def end_when_all_were_seen(name, **_):
    awaited.discard(name)
    if not awaited:
        done()
"""


def actions(result):
    return {(each["transport"], each["action"]) for each in result.summary["actions"]}


def test_the_examples_of_the_docs_run_beside_our_users(town, tmp_path):
    (tmp_path / "mine.py").write_text(SCOUT)
    (tmp_path / "hermit.py").write_text(HERMIT)
    (tmp_path / "end.py").write_text(PRELUDE + DONE_AFTER.format({"scout", "next turn", "move"}))
    files = "--locustfile=mine.py", "--locustfile=hermit.py,end.py"
    flags = (
        "--users=5",
        "--mix=explorer=25",
        "--think=0.1",
        "--require=matches",
        "--html=out/report.html",
        "--csv=out/run",
    )

    result = run_swarm(tmp_path, f"ws://127.0.0.1:{town.port + 1}", *files, *flags, *PATIENT)

    assert (result.returncode, result.summary["breaches"]) == (0, [])
    assert len(SCOUT.splitlines()) <= 22
    assert result.summary["users"] == {"Explorer": 2, "Hermit": 1, "Scout": 2}
    assert {("ws", "scout"), ("ws", "next turn"), ("ws", "resign"), ("ws", "move")} <= actions(result)
    assert result.summary["server_releases"] == [version("tessera-mmo")]
    report = (tmp_path / "out/report.html").read_text()
    assert "<strong>PASSED</strong>" in report
    total_row = (tmp_path / "out/run_stats.csv").read_text().splitlines()[-1]
    assert total_row.startswith(f",Aggregated,{result.summary['total']['requests']},0,")
    tokens = [token for each in tmp_path.glob("accounts/*/*.tokens") for token in each.read_text().split()]
    assert tokens
    assert not any(token in report for token in tokens)


def test_plain_users_and_subclasses_of_ours_run_in_plain_locust_with_workers(town, tmp_path):
    own = """
from loadtest.locustfile import Explorer

class Browser(HttpUser):
    fixed_count = 2
    wait_time = constant(0.1)

    @task
    def look(self):
        self.client.get("/")

class Talker(Explorer):
    weight = 10

    @task(5)
    def talk(self):
        self.act("greet", self.core.wait())
        self.count("Greetings")
        if pathlib.Path("browsed").exists():
            done()

@events.request.add_listener
def note(name, **_):
    if name == "/":
        pathlib.Path("browsed").touch()
"""
    # The name that locust suggests is also that of ours.
    (tmp_path / "locustfile.py").write_text(PRELUDE + own)
    flags = "--users=4", "--mix=idler=10", "--require=greetings", "--think=0.1", "--processes=2"
    ports = f"--master-port={(port := free_port())}", f"--master-bind-port={port}"

    result = run_locust(
        tmp_path, town.url, "-f", f"{ROOT}/loadtest/locustfile.py,locustfile.py", *flags, *ports, *PATIENT
    )

    assert (result.returncode, result.summary["breaches"]) == (0, [])
    assert result.summary["users"] == {"Browser": 2, "Idler": 1, "Talker": 1}
    assert {("GET", "/"), ("tcp", "greet")} <= actions(result)


def test_waiting_by_design_is_no_request_and_a_failed_session_ends_only_the_task(town, tmp_path):
    own = """
class Patient(GreedUser):
    wait_time = constant(0)
    first = None

    @task
    def play(self):
        if self.first is None:
            self.first = self.core
            self.count("timeouts", not self.wait_until(lambda: False, 0.5))
            assert self.wait_until(lambda: self.core.view.me.hp, 60)
            self.first.quit()
            self.act("too late", self.first.wait())
            self.count("went on")
        self.act("wait", self.core.wait())
        self.count("new cores", self.core is not self.first)
        done()
        time.sleep(600)
"""
    (tmp_path / "mine.py").write_text(PRELUDE + own)

    result = run_locust(tmp_path, town.url, "-f", "mine.py", "--users=1", *PATIENT, "--max-failure-ratio=0.5")

    assert (result.returncode, result.summary["breaches"]) == (0, [])
    assert {name for _, name in actions(result)} == {"sign up", "too late", "log in", "wait", "log out"}
    assert [result.summary["play"].get(key) for key in ("timeouts", "new cores", "went on")] == [1, 1, None]


def test_each_exception_fails_the_run_and_is_named_with_its_line(town, tmp_path):
    own = """
class Clumsy(GreedUser):
    @task
    def play(self):
        self.act("wait", self.core.wait())
        done()
        {}["sword"]

    def on_stop(self):
        self.act("wait", self.core.wait)

class Async(GreedUser):
    @task
    async def play(self):
        pass

@events.test_start.add_listener
def prepare(**_):
    1 / 0
"""
    source = PRELUDE + own
    (tmp_path / "mine.py").write_text(source)

    result = run_swarm(tmp_path, town.url, "--locustfile=mine.py", "--mix=clumsy", "--users=2", *PATIENT)

    line = source[: source.index("sword")].count("\n") + 1
    is_async, in_task, on_stop, in_listener = result.summary["breaches"]
    assert result.returncode == 1
    assert "locust never runs an async def" in is_async
    assert in_task == f"Clumsy raised KeyError at mine.py:{line}: 'sword'"
    assert on_stop.startswith(f"Clumsy raised TypeError at mine.py:{line + 3}: act takes a name and a")
    assert in_listener.startswith("a listener")


@pytest.mark.parametrize(
    ("source", "flags", "words"),
    [
        (SCOUT.replace("Scout", "Fighter"), [], "Duplicate user class names: Fighter"),
        ("import nothing_like_it", [], "No module named 'nothing_like_it'"),
        ("from loadtest.scenario import GreedUser", [], "The locustfile adds no users"),
        (SCOUT, ["--mix=scuot"], "raider, returner, scout, trader, not 'scuot'"),
    ],
    ids=["clash", "import", "empty", "mix"],
)
def test_a_mistake_stops_the_run_before_it_starts(town, tmp_path, source, flags, words):
    (tmp_path / "mine.py").write_text(source)

    result = run_swarm(tmp_path, town.url, "--locustfile=mine.py", "--seconds=1", *flags)

    assert (result.returncode, result.stdout) == (1, "")
    assert words in result.stderr


def test_a_syntax_error_is_named_with_its_line(town, tmp_path):
    (tmp_path / "mine.py").write_text("import locust\nclass Scout(:\n")

    with pytest.raises(CommandError, match=r"mine\.py' has a mistake in line 2"):
        swarm.run_swarm(town.url, {"locustfile": f"{tmp_path}/mine.py"}, workers=1, web=False, as_json=False)
