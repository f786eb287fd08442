import pytest

from tests.support.redis_server import RedisServer


@pytest.fixture
def redis_server(tmp_path_factory):
    """A started Redis of this test's own."""
    server = RedisServer(tmp_path_factory.mktemp("world"))
    try:
        server.start()
        yield server
    finally:
        server.kill()
