import contextlib
import signal

import pytest

from store.client.connections import BlockingConnection
from tests.support.live_world import LiveWorld
from tests.support.redis_server import RedisServer

# A shell's background job ignores Ctrl-C, and nohup a hangup. The processes under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)
signal.signal(signal.SIGHUP, signal.SIG_DFL)

SLOWEST_FOLDERS = ("loadtest", "system", "clients", "deploy", "tessera", "gateway", "shard")


def pytest_collection_modifyitems(items):
    """Short files go last, so that parallel workers finish together."""
    ranks = {f"tests/{folder}": rank for rank, folder in enumerate(SLOWEST_FOLDERS)}
    items.sort(key=lambda item: ranks.get("/".join(item.nodeid.split("/")[:2]), len(ranks)))


@pytest.fixture
def redis_server(tmp_path_factory):
    """A started Redis of this test's own."""
    with RedisServer(tmp_path_factory.mktemp("world")) as server:
        yield server


@pytest.fixture(scope="session")
def shared_redis(tmp_path_factory):
    """A Redis that saves nothing, for tests that empty it first and never stop it."""
    with RedisServer(tmp_path_factory.mktemp("shared-redis")) as server:
        with server.client() as client:
            client.config_set("appendonly", "no")
        yield server


@pytest.fixture
def connection(shared_redis):
    """A connection to an empty Redis."""
    with contextlib.closing(BlockingConnection(shared_redis.url)) as connection:
        connection.client.flushall()
        yield connection


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    """A running open world that a file's tests share, so wide that their players do not meet by chance.

    Starting it again for each file costs less than letting it tick through all the others.
    """
    with LiveWorld(data=tmp_path_factory.mktemp("shared"), world_size=4096, grace_ms=1000) as shared:
        yield shared.up()
        assert "Traceback" not in shared.supervisor.output
        assert "restarting" not in shared.supervisor.output


@pytest.fixture
def rule_failures(caplog):
    """For a test that means rules to raise. It gives the log's records of that."""
    return lambda: [record for record in caplog.get_records("call") if _is_rule_failure(record)]


@pytest.fixture(autouse=True)
def _no_rule_raises(request, caplog):
    """A shard contains a rule's exception, which would hide it from the test."""
    yield
    if "rule_failures" not in request.fixturenames:
        assert not [record for record in caplog.get_records("call") if _is_rule_failure(record)]


def _is_rule_failure(record):
    return record.name == "shard.containment" and record.levelname == "ERROR"
