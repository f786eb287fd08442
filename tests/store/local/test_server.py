import inspect
import os
import signal
import stat
import subprocess
import sys
import tempfile
from pathlib import Path

import psutil
import pytest
import redis

from store.errors import StoreError
from store.local.server import LocalRedis
from tests.support.redis_server import RedisServer, redis_program
from tests.support.wait import wait_until

NOBODY = 65534
needs_root = pytest.mark.skipif(os.geteuid() != 0, reason="only root can act as another user")


@pytest.fixture
def short_path(monkeypatch):
    """A folder that everyone can enter, with room for a socket's path. Shortcuts go there too."""
    with tempfile.TemporaryDirectory(dir="/tmp") as name:
        folder = Path(name)
        folder.chmod(0o755)
        monkeypatch.setattr("store.local.server.SHORTCUTS_ROOT", folder)
        yield folder


@pytest.fixture
def start():
    servers = []

    def start(data, **popen_kwargs):
        servers.append(RedisServer(data))
        servers[-1].start(**popen_kwargs)
        return servers[-1]

    yield start
    for server in servers:
        server.kill()


def append_only_file(data):
    (path,) = data.glob("redis/appendonlydir/*.incr.aof")
    return path


@pytest.mark.parametrize("name", ["a b", "100%20", "what?#", "мир 世界", 'it\'s "$x"', "a\nb", "deep/" * 40])
def test_any_folder_name_works(short_path, start, name):
    start(short_path / name).client().set("key", "value")
    assert redis.Redis.from_url(LocalRedis(short_path / name).url).get("key") == b"value"


@pytest.mark.parametrize("name", ["world", "w" * 150])
def test_another_process_finds_it_by_a_relative_path_through_a_symlink(tmp_path, start, name):
    server = start(tmp_path / name)
    (tmp_path / "link").symlink_to(name)
    script = "from store.local.server import *; print(LocalRedis(Path('link')).url)"
    env = os.environ | {
        "PYTHONPATH": str(Path(inspect.getfile(LocalRedis)).parents[2]),
        "TMPDIR": str(tmp_path),
    }
    url = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, env=env, text=True)
    assert url.strip() == server.url


def test_a_deep_folder_is_found_again_after_tmp_is_cleaned(short_path, start):
    data = short_path / ("w" * 150)
    start(data)
    (shortcut,) = short_path.glob("tessera-*/*")
    shortcut.unlink()
    assert LocalRedis(data).is_ready()


def test_it_is_private_inside_an_open_folder(short_path, start):
    (short_path / "redis").mkdir(mode=0o755)
    server = start(short_path)
    assert stat.S_IMODE(short_path.stat().st_mode) == 0o755
    assert [path for path in short_path.rglob("*") if path.stat().st_mode & 0o077] == []
    assert psutil.Process(server.pid).net_connections("inet") == []
    assert server.client().config_get("save") == {"save": ""}


@needs_root
def test_another_user_reaches_neither_socket_nor_data(short_path, start):
    start(short_path)

    def nobody_can(test, path):
        check = subprocess.run(["test", test, path], user=NOBODY, group=NOBODY, extra_groups=[], cwd="/")
        return check.returncode == 0

    assert nobody_can("-r", short_path)
    assert not nobody_can("-w", short_path / "redis" / "redis.sock")  # connecting takes write permission
    assert not nobody_can("-r", append_only_file(short_path))


@needs_root
def test_another_users_shortcuts_are_not_trusted(short_path):
    shortcuts = short_path / "tessera-0"
    shortcuts.mkdir()
    os.chown(shortcuts, NOBODY, NOBODY)
    with pytest.raises(StoreError, match="belongs to another user"):
        LocalRedis(short_path / ("w" * 150)).is_ready()


def test_a_file_in_the_way_is_named(tmp_path):
    (tmp_path / "redis").touch()
    with pytest.raises(StoreError, match="redis must be a folder"):
        LocalRedis(tmp_path).command(redis_program())


@pytest.mark.parametrize(
    "torn", [b"*3\r\n$3\r\nSET\r\n$3\r\nke", b"*1\r\n$5\r\nMULTI\r\n*2\r\n$3\r\nDEL\r\n$3\r\nkey\r\n"]
)
def test_it_comes_back_after_a_kill_with_a_torn_write(tmp_path, start, torn):
    server = start(tmp_path)
    server.client().set("key", "confirmed")
    server.kill()
    with append_only_file(tmp_path).open("ab") as file:
        file.write(torn)
    server.start()
    assert server.client().get("key") == b"confirmed"


def test_it_is_ready_only_while_it_answers(tmp_path, start):
    assert not LocalRedis(tmp_path).is_ready()
    server = start(tmp_path)
    os.kill(server.pid, signal.SIGSTOP)
    wait_until(lambda: psutil.Process(server.pid).status() == psutil.STATUS_STOPPED)
    assert not LocalRedis(tmp_path).is_ready()
    server.kill()
    assert not LocalRedis(tmp_path).is_ready()


def test_it_is_not_ready_while_loading(tmp_path, start):
    server = start(tmp_path)
    server.client().eval("for i = 1, 200000 do redis.call('INCR', 'count') end", 0)
    server.kill()
    private = LocalRedis(tmp_path)
    with subprocess.Popen([*private.command(redis_program()), "--key-load-delay", "200"]) as loading:
        try:
            wait_until(lambda: is_loading(server.client()))
            assert not private.is_ready()
        finally:
            loading.kill()


def is_loading(client):
    try:
        return client.info("persistence")["loading"]
    except redis.RedisError:
        return False


def test_the_exit_reason_names_a_corrupt_file(tmp_path, start):
    start(tmp_path).kill()
    append_only_file(tmp_path).write_bytes(b"not a command\r\n" * 3)
    private = LocalRedis(tmp_path)
    assert subprocess.run(private.command(redis_program()), timeout=30).returncode == 1
    assert private.exit_reason().startswith("Bad file format reading the append only file")


def test_a_server_killed_from_outside_has_no_exit_reason(tmp_path, start):
    assert LocalRedis(tmp_path).exit_reason() == ""
    start(tmp_path).kill()
    assert LocalRedis(tmp_path).exit_reason() == ""
