from random import Random

import pytest

from store import checksums
from store.checksums import Corrupt, correct, seal, unseal


def flipped(data, bit):
    changed = bytearray(data)
    changed[bit // 8] ^= 1 << bit % 8
    return bytes(changed)


@pytest.mark.parametrize("size", [1, 16, 300, 20_000])
def test_a_flipped_bit_is_noticed_and_corrected_and_two_are_only_noticed(size):
    random = Random(size)
    data = random.randbytes(size)
    stored = seal(data, "here")
    assert (unseal(stored, "here"), type(unseal(stored, "here"))) == (data, bytes)
    for _ in range(10):
        first, second = random.sample(range(8 * len(stored)), 2)
        once, twice = flipped(stored, first), flipped(flipped(stored, first), second)
        assert isinstance(unseal(once, "here"), Corrupt) and isinstance(unseal(twice, "here"), Corrupt)
        assert (correct(once, "here"), correct(twice, "here")) == (data, None)


@pytest.mark.parametrize(
    "stored", [b"", b"abc", bytes(4), seal(b"data", "elsewhere"), seal(b"data", "here")[:-1]]
)
def test_a_record_that_is_cut_short_or_misplaced_is_corrupt(stored):
    assert isinstance(unseal(stored, "here"), Corrupt)
    assert correct(stored, "here") is None


def test_any_flipped_bit_of_a_hash_is_corrected_even_in_a_name():
    fields = {b"zone": b"8,7", b"login": b"12", b"record": b"not covered"}
    fields[b"sum"] = checksums.sum_of_fields("player", b"player:1", fields)
    assert checksums.has_valid_fields("player", b"player:1", fields)
    assert not checksums.has_valid_fields("player", b"player:2", fields)
    for name in (b"zone", b"login", b"sum"):
        others = {other: value for other, value in fields.items() if other != name}
        damaged = [{name: flipped(fields[name], bit)} for bit in range(8 * len(fields[name]))]
        damaged += [{flipped(name, bit): fields[name]} for bit in range(8 * len(name))]
        for each in damaged:
            assert not checksums.has_valid_fields("player", b"player:1", others | each)
            assert checksums.correct_fields("player", b"player:1", others | each) == fields
