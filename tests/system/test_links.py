import psutil
import pytest

from clients.python_bot import connect
from protocol import link
from protocol.link import ToGateway, ToShard
from protocol.packing import map_frame, varint
from tests.support.bots import StraightWalk, new_name
from tests.support.raw_client import raw_client


@pytest.fixture(scope="module")
def link_port(world):
    shard = world.process("shard")
    connections = psutil.Process(shard["pid"]).net_connections("tcp")
    listening = [each.laddr for each in connections if each.status == psutil.CONN_LISTEN]
    assert {address.ip for address in listening} == {"127.0.0.1"}
    (port,) = (address.port for address in listening if f":{address.port}/" not in shard["metrics_url"])
    return port


@pytest.mark.parametrize(
    "garbage",
    [
        b"\0",
        b"GET / HTTP/1.1\r\n" + b"Accept: */*\r\n" * 10,
        varint(1 << 20),
        link.numbers_frame(ToShard.ATTACH, 1, 1, 99, 0),
        map_frame(ToShard.HELLO, version=link.VERSION, nonce=bytes(16), proof=bytes(32)),
        map_frame(ToShard.HELLO, version=link.VERSION, nonce=bytes(16), proof=True),
    ],
    ids=["empty", "http", "huge", "no greeting", "wrong proof", "wrong type"],
)
async def test_garbage_on_a_link_port_is_refused(world, link_port, garbage):
    async with connect(world.url, name=new_name()) as bot, raw_client(link_port) as stranger:
        await stranger.expect(ToGateway.CHALLENGE)
        await stranger.send(garbage)
        assert await stranger.read_to_end() == []
        await StraightWalk(bot).steps(1)
