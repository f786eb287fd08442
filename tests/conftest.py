import signal

import pytest

from tests.support.redis_server import RedisServer
from tests.support.world import World

# A shell's background job ignores Ctrl-C, and the processes under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

SLOWEST_FOLDERS = ("loadtest", "system", "clients", "deploy", "tessera", "gateway", "shard")


def pytest_collection_modifyitems(items):
    """Short files go last, so that parallel workers finish together."""
    ranks = {f"tests/{folder}": rank for rank, folder in enumerate(SLOWEST_FOLDERS)}
    items.sort(key=lambda item: ranks.get("/".join(item.nodeid.split("/")[:2]), len(ranks)))


@pytest.fixture
def redis_server(tmp_path_factory):
    """A started Redis of this test's own."""
    server = RedisServer(tmp_path_factory.mktemp("world"))
    try:
        server.start()
        yield server
    finally:
        server.kill()


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    """A running open world that a file's tests share, so wide that their players do not meet by chance.

    Starting it again for each file costs less than letting it tick through all the others.
    """
    with World(data=tmp_path_factory.mktemp("shared"), world_size=4096, grace_ms=1000) as shared:
        yield shared.up()
        assert "Traceback" not in shared.supervisor.output
        assert "restarting" not in shared.supervisor.output
