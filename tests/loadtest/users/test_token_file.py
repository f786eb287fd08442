import subprocess
import sys

from loadtest.users.token_file import TokenFile, world_folder
from protocol.common.streams import Address
from tests.support.live_world import ROOT

HOLDER = """
import pathlib, sys
from loadtest.users.token_file import TokenFile
tokens = TokenFile(pathlib.Path(sys.argv[1]))
tokens.write(tokens.claim(), "theirs")
print(flush=True)
sys.stdin.read()
"""


def test_processes_share_no_account_and_a_killed_one_frees_its_own(tmp_path):
    path = tmp_path / "world" / "fighter.tokens"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", HOLDER, path], cwd=ROOT, **pipes) as holder:
        holder.stdout.readline()
        tokens = TokenFile(path)
        assert [tokens.claim(), tokens.claim()] == [1, 2]
        holder.kill()
    tokens.write(2, "mine")

    later = TokenFile(path)

    assert [later.read(later.claim()) for _ in range(4)] == ["theirs", None, "mine", None]
    assert (path.stat().st_mode & 0o777, path.parent.stat().st_mode & 0o777) == (0o600, 0o700)


def test_an_account_that_is_given_back_is_the_next_one_taken(tmp_path):
    tokens = TokenFile(tmp_path / "tokens")
    first, _ = tokens.claim(), tokens.claim()

    tokens.release(first)

    assert [tokens.claim(), tokens.claim()] == [first, 2]


def test_each_world_has_one_folder_for_both_its_ports(tmp_path):
    urls = "tcp://127.0.0.1:7777", "ws://127.0.0.1:7778", "tcp://127.0.0.1:7779", "tcp://[::1]:7777"
    first, web, *others = (world_folder(tmp_path, Address.parse(url)) for url in urls)

    assert first == web
    assert len({first, *others}) == 3
