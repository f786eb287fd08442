import json
from random import Random

import msgpack
import pytest

from loadtest.commands.fuzz import fuzz
from loadtest.verify.fuzz import runner
from loadtest.verify.fuzz.case import read_tape
from loadtest.verify.fuzz.mutation import mutated
from protocol.common.cli import CommandError
from protocol.packing import FrameSplitter, ProtocolError
from protocol.session import Hello
from tests.support.faulty_parsers import dies, hangs, raises

pytestmark = pytest.mark.slow


def run(options, folder):
    return [result for result in runner.run_cases(options, folder) if result.tape]


def test_an_exception_and_a_death_are_findings_that_replay(tmp_path):
    targets = {"raises": raises, "dies": dies}
    raised, died = run(runner.FuzzOptions(targets, seed=7, seconds=0), tmp_path)
    assert (raised.case_id, raised.failure) == (("raises", 7, 0), "IndexError: list index out of range")
    assert (died.case_id, died.failure) == (("dies", 7, 0), runner.DIED)
    case_id, inputs = read_tape(died.tape)
    assert case_id == died.case_id
    assert len(inputs[-1]) > 100
    assert run(runner.FuzzOptions(targets, seed=0, seconds=0, replayed=died.tape), tmp_path) == [died]


def test_a_hang_is_a_finding(tmp_path):
    (hung,) = run(runner.FuzzOptions({"hangs": hangs}, seed=7, seconds=0, hang_s=1), tmp_path)
    assert (hung.case_id.target, hung.failure) == ("hangs", runner.DIED)


def test_a_replay_takes_its_inputs_from_the_file(tmp_path, capsys):
    tape = tmp_path / "tape"
    tape.write_bytes(msgpack.packb(["proxy", 1, 0]) + msgpack.packb(b"no header") * 100)
    fuzz(0, None, (), tape, tmp_path, as_json=True)
    report = json.loads(capsys.readouterr().out)
    assert report["targets"] == {"proxy": {"cases": 1, "inputs": 100, "refused": 100}}
    assert report["findings"] == []


def test_a_wrong_target_or_file_is_named(tmp_path):
    with pytest.raises(CommandError, match="no target 'chunk': choose from proxy"):
        fuzz(0, 1, ["chunk"], None, tmp_path, as_json=False)
    (notes := tmp_path / "notes.txt").write_text("not a tape")
    with pytest.raises(CommandError, match="is no saved finding"):
        fuzz(0, 1, (), notes, tmp_path, as_json=False)


def test_many_mutations_reach_past_the_frame_and_the_map():
    random, hello, reached = Random(1), Hello("greed", name="anyone", delivery="paced"), set()
    for _ in range(500):
        try:
            reached |= {
                Hello.decode(body) for _, body in FrameSplitter(1024).feed(mutated(hello.encode(), random))
            }
        except ProtocolError:
            continue
    assert len(reached - {hello}) > 30
