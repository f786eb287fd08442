import os
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor

import platformdirs
import pytest

from store.errors import StoreError
from store.local.redis_program import PINNED_VERSION, find_redis
from store.local.server import LocalRedis
from tests.support.needs import missing
from tests.support.wait import wait_until


@pytest.fixture(autouse=True)
def bare_machine(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


@pytest.fixture
def offline(monkeypatch):
    """Sends downloads through a proxy port that refuses connections."""
    with socket.socket() as unlistened:
        unlistened.bind(("127.0.0.1", 0))
        for name in ("HTTPS_PROXY", "https_proxy"):
            monkeypatch.setenv(name, f"http://127.0.0.1:{unlistened.getsockname()[1]}")
        for name in ("NO_PROXY", "no_proxy"):
            monkeypatch.delenv(name, raising=False)
        yield


def fake_program(path, script):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)
    return path


def cached_program():
    return platformdirs.user_cache_path("tessera") / f"redis-{PINNED_VERSION}" / "bin" / "redis-server"


@pytest.mark.parametrize("name", ["redis-server", "valkey-server"])
@pytest.mark.parametrize("unusable", ["echo Redis server v=6.2.6", "echo v=7.0.0; exit 1", "echo hello"])
def test_an_old_or_broken_program_is_passed_over(tmp_path, monkeypatch, name, unusable):
    bad = fake_program(tmp_path / "first" / "redis-server", unusable)
    good = fake_program(tmp_path / "second" / name, "echo Server v=10.0.1 sha=0")
    monkeypatch.setenv("PATH", f"{bad.parent}:{good.parent}")
    assert find_redis(pytest.fail) == good


async def test_offline_it_says_what_to_install_even_inside_an_event_loop(offline):
    with pytest.raises(StoreError, match=r"^install Redis or Valkey 7\+ .*conda-forge failed: .+$"):
        find_redis(print)


def test_an_interrupted_install_is_not_trusted(offline):
    fake_program(cached_program(), f"echo Redis server v={PINNED_VERSION}")
    with pytest.raises(StoreError):
        find_redis(print)
    assert not cached_program().exists()


def test_an_unusable_cache_folder_is_named():
    cache = platformdirs.user_cache_path("tessera")
    cache.parent.mkdir(parents=True)
    cache.touch()
    with pytest.raises(StoreError, match="install Redis") as refusal:
        find_redis(print)
    assert str(cache) in str(refusal.value)


def test_two_callers_share_one_install_from_conda_forge(tmp_path):
    fake_program(cached_program(), "exit 1")  # left by an interrupted attempt
    announcements = []
    try:
        with ThreadPoolExecutor() as pool:
            programs = list(pool.map(find_redis, [announcements.append] * 2))
    except StoreError as error:
        missing(f"conda-forge is out of reach: {error}")
    assert programs == [cached_program()] * 2
    (announcement,) = announcements
    assert str(cached_program().parents[1]) in announcement

    private = LocalRedis(tmp_path / "world")
    unknown_locale = os.environ | {"LC_ALL": "xx_XX.UTF-8"}
    with subprocess.Popen(private.command(programs[0]), env=unknown_locale) as server:
        try:
            wait_until(lambda: server.poll() is not None or private.is_ready())
            assert private.is_ready(), private.exit_reason()
        finally:
            server.kill()
