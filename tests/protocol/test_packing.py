import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from protocol.packing import FrameSplitter, ProtocolError, Reader, frame, varint
from protocol.session import Error, Hello, Status, Welcome
from protocol.view import read_operations


@settings(deadline=None)
@given(st.integers(0, 2**64 - 1))
def test_a_varint_comes_back(value):
    reader = Reader(varint(value))
    assert (reader.varint(), bool(reader)) == (value, False)


@pytest.mark.parametrize("value", [-1, 2**64])
def test_a_varint_holds_64_unsigned_bits(value):
    with pytest.raises(ValueError, match="does not fit"):
        varint(value)


@settings(deadline=None)
@given(st.lists(st.tuples(st.integers(0, 255), st.binary(max_size=200))), st.integers(1, 300))
def test_frames_come_back_from_reads_of_any_size(frames, size):
    stream = b"".join(frame(*each) for each in frames)
    splitter = FrameSplitter(201)
    assert [
        each for at in range(0, len(stream), size) for each in splitter.feed(stream[at : at + size])
    ] == frames


@pytest.mark.parametrize("start", [b"\0", varint(101), b"\x80" * 5])
def test_a_bad_length_is_refused_before_the_body(start):
    with pytest.raises(ProtocolError):
        list(FrameSplitter(100).feed(start))


@settings(deadline=None, max_examples=300)
@given(st.binary(max_size=40))
def test_noise_decodes_or_raises_a_protocol_error(noise):
    with contextlib.suppress(ProtocolError):
        assert Hello.decode(b"TSRA\x01" + noise).game is not None
    with contextlib.suppress(ProtocolError):
        assert len(list(read_operations(Reader(noise)))) <= len(noise)
    for message in (Welcome, Status, Error):
        with contextlib.suppress(ProtocolError):
            assert isinstance(message.decode(noise), message)
