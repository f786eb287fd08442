"""The log of a data folder, with no Redis: which files pass, which are recovered, and which are refused."""

import random
import shutil

import pytest

from store.local import aof
from store.local.saved_world import LOG_FOLDER, PROGRESS_FILE, DamagedLog, SavedWorld


def command(*words):
    return b"*%d\r\n" % len(words) + b"".join(b"$%d\r\n%s\r\n" % (len(word), word) for word in words)


def writes(seed, count=8):
    """Single commands and transactions, with values that hold line ends and zeros."""
    rng = random.Random(seed)

    def one():
        return command(b"SET", b"key", bytes(rng.choices(b"ab\0\r\n$*1", k=rng.randrange(30))))

    return [
        one() if number % 2 else command(b"MULTI") + one() + one() + command(b"EXEC")
        for number in range(count)
    ]


def make_log(data, *contents, base=1, first=1):
    folder = data / LOG_FOLDER
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    names = [f"appendonly.aof.{base}.base.aof"]
    names += [f"appendonly.aof.{first + number}.incr.aof" for number in range(len(contents) - 1)]
    for name, content in zip(names, contents, strict=True):
        (folder / name).write_bytes(content)
    aof.write_manifest(folder, aof.log_files(names))
    return folder / names[-1]


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def refusal(data):
    before = files_in(data)
    with pytest.raises(DamagedLog) as caught:
        SavedWorld(data).recover()
    assert files_in(data) == before
    return caught.value.fault


@pytest.mark.parametrize("zeros", [0, 512])
def test_a_write_that_is_torn_at_any_byte_is_removed(tmp_path, zeros):
    *confirmed, last, _ = writes(1)
    log, saved = make_log(tmp_path, b"", b"".join(confirmed)), SavedWorld(tmp_path)
    saved.recover()
    last = command(b"SELECT", b"0") + last
    for length in range(len(last)):
        log.write_bytes(b"".join(confirmed) + last[:length] + bytes(zeros))
        saved.recover()
        assert log.read_bytes() == b"".join(confirmed), length


def test_whole_writes_past_the_record_are_kept_and_recorded(tmp_path):
    whole = b"".join(writes(2))
    log = make_log(tmp_path, b"", writes(2)[0])
    SavedWorld(tmp_path).recover()
    log.write_bytes(whole)
    SavedWorld(tmp_path).recover()
    assert log.read_bytes() == whole
    log.write_bytes(writes(2)[0])
    assert "shorter" in refusal(tmp_path)


def test_any_cut_or_flipped_bit_of_a_recorded_log_is_refused(tmp_path):
    rng = random.Random(3)
    make_log(tmp_path, b"".join(writes(3, 2)), b"".join(writes(4, 2)), b"".join(writes(5, 2)))
    SavedWorld(tmp_path).recover()
    for path, whole in files_in(tmp_path / LOG_FOLDER).items():
        for at in range(len(whole)):
            flipped = whole[:at] + bytes([whole[at] ^ 1 << rng.randrange(8)]) + whole[at + 1 :]
            for damaged in (whole[:at], flipped):
                path.write_bytes(damaged)
                assert refusal(tmp_path)
        path.unlink()
        assert refusal(tmp_path) == f"{path.name} is missing"
        path.write_bytes(whole)
    SavedWorld(tmp_path).recover()


def test_without_a_record_no_flipped_bit_passes_for_a_torn_write(tmp_path):
    """As in a folder of release 0.1.0. A larger length points past the end, as a torn write's does."""
    *early, last = writes(6, 3)
    whole = b"".join([*early, last])
    log = make_log(tmp_path, b"", whole)
    for at in range(len(whole) - len(last)):
        for bit in range(8):
            log.write_bytes(whole[:at] + bytes([whole[at] ^ 1 << bit]) + whole[at + 1 :])
            end, is_damaged = aof.scan(log)
            assert is_damaged or end == len(whole), (at, bit)


def test_a_rewritten_log_passes_and_an_older_one_does_not(tmp_path):
    make_log(tmp_path, b"", b"".join(writes(7)))
    SavedWorld(tmp_path).recover()
    make_log(tmp_path, writes(7)[1], b"", base=2, first=2)
    SavedWorld(tmp_path).recover()
    make_log(tmp_path, b"", b"".join(writes(7)))
    assert "older" in refusal(tmp_path)


def test_a_folder_knows_that_it_has_had_a_world(tmp_path):
    saved = SavedWorld(tmp_path)
    assert (saved.recover(), saved.has_had_world()) == ({}, False)
    make_log(tmp_path, b"", command(b"SELECT", b"0") + writes(8)[0][:-1])
    saved.recover()
    assert not saved.has_had_world()
    make_log(tmp_path, b"", writes(8)[0])
    saved.recover()
    shutil.rmtree(tmp_path / "redis")
    assert saved.has_had_world()
    assert refusal(tmp_path) == "redis/appendonlydir is missing"


def test_a_record_that_a_power_cut_has_emptied_is_made_again(tmp_path, caplog):
    log = make_log(tmp_path, b"", b"".join(writes(9)))
    (tmp_path / PROGRESS_FILE).touch()
    SavedWorld(tmp_path).recover()
    assert "cannot be read" in caplog.text
    log.write_bytes(writes(9)[0])
    assert "shorter" in refusal(tmp_path)


def test_a_log_that_the_first_release_left_between_its_renames_is_put_back(tmp_path):
    log = make_log(tmp_path, b"", writes(10)[0])
    log.parent.rename(log.parent.with_suffix(".replaced"))
    saved, before = SavedWorld(tmp_path), files_in(tmp_path)
    assert saved.has_had_world()
    assert [size for _, size in saved.parts()] == [0, len(writes(10)[0])]
    assert files_in(tmp_path) == before
    saved.recover()
    assert log.read_bytes() == writes(10)[0]


def test_what_is_readable_ends_at_the_first_damage_and_needs_a_whole_base(tmp_path):
    one, two, three = writes(11, 3)
    make_log(tmp_path, one, two + command(b"SEU", b"key", b"1") + three, three)
    assert [size for _, size in SavedWorld(tmp_path).readable_parts({b"MULTI", b"SET", b"EXEC"})] == [
        len(one),
        len(two),
    ]
    make_log(tmp_path, one + two[:-1], three)
    assert SavedWorld(tmp_path).readable_parts() == []


def test_a_copy_in_which_a_world_has_run_is_never_replaced(tmp_path):
    make_log(tmp_path, b"", writes(12)[0])
    saved = SavedWorld(tmp_path)
    assert saved.keep_copy("before") == saved.keep_copy("before") == tmp_path / "before"
    (tmp_path / "before" / "lock").touch()
    assert saved.keep_copy("before") == tmp_path / "before.2"
