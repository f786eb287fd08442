import pytest

from tests.clients.web.sdk.node import Node


@pytest.fixture(scope="module")
def node():
    started = Node()
    with started.process:
        yield started
        started.process.kill()
