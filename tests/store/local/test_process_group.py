import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import psutil

from store.local.process_group import ProcessGroup
from tests.support.live_world import is_gone
from tests.support.wait import wait_until

OWNER = """
import sys
from store.local.process_group import ProcessGroup
writer = 'sleep 60 & : > busy; echo ready; while :; do : > "$0/busy"; done'
ProcessGroup(remove=[sys.argv[1]]).spawn(["sh", "-c", writer, sys.argv[1]], cwd=sys.argv[1]).wait()
"""


def test_kill_9_of_the_owner_leaves_no_descendant_and_no_file(tmp_path):
    (folder := tmp_path / "with space").mkdir()
    with subprocess.Popen([sys.executable, "-c", OWNER, folder], stdout=subprocess.PIPE) as owner:
        try:
            assert owner.stdout.readline() == b"ready\n"
            family = psutil.Process(owner.pid).children(recursive=True)
            assert (folder / "busy").exists()
        finally:
            owner.kill()
    wait_until(lambda: all(map(is_gone, family)))
    assert list(tmp_path.iterdir()) == []


def test_a_child_outlives_the_thread_that_spawned_it_but_not_the_group():
    with ProcessGroup() as group:
        with ThreadPoolExecutor() as pool:
            cat = pool.submit(group.spawn, ["cat"], stdin=subprocess.PIPE, stdout=subprocess.PIPE).result()
        assert cat.communicate(b"alive") == (b"alive", None)
        sleeper = group.spawn(["sleep", "60"])
    assert sleeper.returncode == -9
