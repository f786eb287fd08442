"""The relay by itself. It reads no clock, so these tests set the time."""

from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core_ext.relay.connections import RelayEvent
from core_ext.relay.relay import Relay
from protocol import limits
from protocol.packing import frame, varint
from protocol.session import ClientFrame, ServerFrame

LINK = 3
HELLO = frame(ClientFrame.HELLO, b"hello")
KEEPALIVE = frame(ClientFrame.KEEPALIVE)
VIEW = frame(ServerFrame.VIEW, bytes(1000))


class Sink:
    def __init__(self):
        self.room = 1 << 30
        self.written = b""
        self.finished = self.aborted = False

    def write(self, data):
        taken = data[: self.room]
        self.room -= len(taken)
        self.written += taken
        return len(taken)

    def finish(self):
        self.finished = True

    def abort(self):
        self.aborted = True


class Client:
    """A connection that has sent its HELLO and has a route."""

    def __init__(self, relay=None):
        self.relay = relay or Relay(4)
        self.sink = Sink()
        self.slot = self.relay.open(self.sink)
        self.feed(HELLO)
        assert self.relay.take_events() == [(RelayEvent.HELLO, self.slot, b"hello")]
        self.route = self.relay.add_route(self.slot, LINK)

    def feed(self, data):
        self.relay.feed(self.slot, data)

    def deliver(self, data):
        self.relay.deliver(LINK, varint(self.route) + data)

    def fall_behind(self):
        self.sink.room = 0
        for _ in range(1000):
            self.deliver(VIEW)
        assert events(self.relay) == [RelayEvent.FELL_BEHIND]


def events(relay):
    return [event for event, _, _ in relay.take_events()]


def sweep_at(relay, now_ms):
    relay.set_time(now_ms)
    relay.sweep()
    return events(relay)


def feed_in_pieces(client, stream, cuts):
    bounds = sorted({0, len(stream), *(cut % (len(stream) + 1) for cut in cuts)})
    for start, end in pairwise(bounds):
        client.feed(stream[start:end])


cuts = st.lists(st.integers(0, 5000), max_size=40)
payloads = st.binary(max_size=8) | st.sampled_from([bytes(126), bytes(127), bytes(1023)])


@settings(deadline=None)
@given(st.lists(payloads, max_size=8), cuts)
def test_commands_reach_their_link_however_the_stream_is_split(commands, cuts):
    client = Client()
    feed_in_pieces(client, b"".join(frame(ClientFrame.COMMAND, each) + KEEPALIVE for each in commands), cuts)
    expected = b"".join(varint(client.route) + varint(len(each)) + each for each in commands)
    assert client.relay.take_commands(LINK) == expected
    assert events(client.relay) == []


@settings(deadline=None)
@given(st.lists(st.sampled_from([0, 1, 2, 3, 4, 5, 0x80, 0x81, 0xFF]), max_size=30).map(bytes), cuts)
def test_noise_has_the_same_effect_however_it_is_split(noise, cuts):
    whole, split = Client(), Client()
    whole.feed(noise)
    feed_in_pieces(split, noise, cuts)
    assert split.relay.take_events() == whole.relay.take_events()
    assert split.relay.take_commands(LINK) == whole.relay.take_commands(LINK)


@pytest.mark.parametrize(
    ("start", "event"),
    [
        (b"\0", RelayEvent.MALFORMED),
        (HELLO[:2], RelayEvent.MALFORMED),
        (b"\x50\x09", RelayEvent.UNKNOWN_FRAME),
        (varint(limits.MAX_CLIENT_FRAME_BYTES + 1), RelayEvent.OVERSIZED),
        (b"\x80\x80\x80", RelayEvent.OVERSIZED),
        (frame(ClientFrame.BYE), RelayEvent.BYE),
    ],
)
def test_a_bad_start_or_a_bye_is_noticed_at_once_and_ends_all_input(start, event):
    client = Client()
    client.feed(start)
    assert events(client.relay) == [event]
    client.feed(frame(ClientFrame.COMMAND, b"late"))
    assert (events(client.relay), client.relay.take_commands(LINK)) == ([], b"")


def test_the_stated_rate_and_burst_pass_and_one_more_frame_does_not():
    client = Client()
    client.relay.set_time(40_000)
    client.feed(KEEPALIVE * limits.CLIENT_FRAME_BURST)
    for second in range(41, 50):
        client.relay.set_time(second * 1000)
        client.feed(KEEPALIVE * limits.CLIENT_FRAMES_PER_S)
    assert events(client.relay) == []
    client.feed(KEEPALIVE)
    assert events(client.relay) == [RelayEvent.TOO_FREQUENT]


def test_a_trickled_hello_times_out():
    relay = Relay(1)
    slot = relay.open(Sink())
    assert sweep_at(relay, limits.HANDSHAKE_TIMEOUT_MS - 1) == []
    relay.feed(slot, HELLO[:-1])
    assert sweep_at(relay, limits.HANDSHAKE_TIMEOUT_MS) == [RelayEvent.TIMED_OUT]


def test_silence_times_out_from_the_last_frame():
    client = Client()
    client.relay.set_time(30_000)
    client.feed(KEEPALIVE)
    assert sweep_at(client.relay, 30_000 + limits.SILENCE_TIMEOUT_MS - 1) == []
    assert sweep_at(client.relay, 30_000 + limits.SILENCE_TIMEOUT_MS) == [RelayEvent.TIMED_OUT]


def test_a_keepalive_is_sent_only_after_silence():
    client = Client()
    client.relay.set_time(5000)
    client.deliver(VIEW)
    sweep_at(client.relay, 5000 + limits.KEEPALIVE_MS - 1)
    assert client.sink.written == VIEW
    for _ in range(2):
        sweep_at(client.relay, 5000 + limits.KEEPALIVE_MS)
    assert client.sink.written == VIEW + frame(ServerFrame.KEEPALIVE)


def test_a_backlog_leaves_in_order():
    client = Client()
    client.sink.room = 0
    frames = [frame(ServerFrame.VIEW, bytes([number]) * 50) for number in range(20)]
    for each in frames:
        client.deliver(each)
        client.sink.room += 7
        client.relay.poll()
    client.sink.room = 10_000
    client.relay.poll()
    assert client.sink.written == b"".join(frames)
    assert (client.relay.backlog_bytes(), client.relay.bytes_sent) == (0, len(client.sink.written))


def test_one_large_snapshot_is_not_falling_behind():
    client = Client()
    client.sink.room = 0
    client.deliver(frame(ServerFrame.SNAPSHOT, bytes(4 * limits.MAX_BACKLOG_BYTES)))
    assert events(client.relay) == []


def test_a_backlog_is_bounded_and_ends_on_a_whole_frame():
    slow = Client()
    healthy = Client(slow.relay)
    slow.fall_behind()
    assert slow.relay.backlog_bytes() <= limits.MAX_BACKLOG_BYTES + 2 * len(VIEW)
    healthy.deliver(VIEW)
    assert healthy.sink.written == VIEW

    slow.sink.room = 1 << 30
    slow.relay.poll()
    assert events(slow.relay) == [RelayEvent.CAUGHT_UP]
    assert len(slow.sink.written) % len(VIEW) == 0
    assert sweep_at(slow.relay, limits.CATCH_UP_TIMEOUT_MS) == []


def test_a_client_that_stays_behind_is_too_slow():
    client = Client()
    client.fall_behind()
    assert sweep_at(client.relay, limits.CATCH_UP_TIMEOUT_MS - 1) == []
    assert sweep_at(client.relay, limits.CATCH_UP_TIMEOUT_MS) == [RelayEvent.TOO_SLOW]


def test_closing_sends_the_last_frame_first_and_does_not_wait_for_ever():
    client = Client()
    client.sink.room = 0
    client.relay.close(client.slot, b"last")
    client.deliver(VIEW)
    assert not client.sink.finished
    client.sink.room = 10_000
    client.relay.poll()
    assert (client.sink.written, client.sink.finished, client.sink.aborted) == (b"last", True, False)
    assert sweep_at(client.relay, 5000) == [RelayEvent.GONE]
    assert client.sink.aborted


def test_frames_for_an_old_route_or_from_another_link_reach_nobody():
    old = Client(Relay(1))
    old.relay.hang_up(old.slot)
    assert events(old.relay) == [RelayEvent.GONE]
    old.relay.forget(old.slot)
    new = Client(old.relay)
    assert new.slot == old.slot
    old.deliver(VIEW)
    new.relay.deliver(LINK + 1, varint(new.route) + VIEW)
    new.relay.deliver(LINK, varint(0) + VIEW + varint(new.route + 1000) + VIEW)
    assert old.sink.written == new.sink.written == b""


def test_commands_without_a_route_are_dropped():
    client = Client()
    client.relay.remove_route(client.slot)
    client.feed(frame(ClientFrame.COMMAND, b"lost"))
    assert client.relay.take_commands(LINK) == b""


def test_misuse_raises():
    client = Client(Relay(1))
    with pytest.raises(ValueError, match="cut short"):
        client.deliver(VIEW[:-1])
    assert client.sink.written == b""
    with pytest.raises(OverflowError):
        client.relay.open(Sink())
    with pytest.raises(LookupError):
        client.relay.feed(1, b"")
    with pytest.raises(ValueError, match="no link"):
        client.relay.take_commands(-1)
    with pytest.raises(ValueError, match="not gone"):
        client.relay.forget(client.slot)
