"""Runs cases in a worker process, which a sanitizer may abort, and keeps the tape of each that fails."""

import faulthandler
import logging
import multiprocessing
import shutil
import signal
import tempfile
import time
import traceback
from collections import Counter
from collections.abc import Iterator, Mapping
from multiprocessing.connection import Connection
from pathlib import Path
from typing import NamedTuple

from core_ext.relay import relay
from loadtest.errors import LoadError
from loadtest.verify.fuzz.case import CaseId, FuzzCase, read_tape
from loadtest.verify.fuzz.corpus import Corpus
from loadtest.verify.fuzz.targets import Target
from store.backup.snapshot import open_empty
from store.client.connections import BlockingConnection
from store.local.redis_program import find_redis

# A case takes under a second, and a few under the sanitizers.
HANG_S = 60.0
DIED = "the process died or hung: its last output is above"


class FuzzOptions(NamedTuple):
    targets: Mapping[str, Target]
    seed: int
    seconds: float
    replayed: Path | None = None
    hang_s: float = HANG_S


class CaseResult(NamedTuple):
    case_id: CaseId
    counts: Counter[str]
    failure: str | None = None
    trace: str = ""
    site: str = ""
    """Where it was raised. Failures of one site are one finding."""
    tape: Path | None = None
    """Where its input is saved, if it is a finding."""


def is_sanitized() -> bool:
    return b"__asan_init" in Path(relay.__file__).read_bytes()


def _run_case(target: Target, corpus: Corpus, case: FuzzCase) -> CaseResult:
    case_id = case.case_id
    try:
        target(corpus, case)
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        failure = " ".join(f"{type(error).__name__}: {error}".split())[:300]
        return CaseResult(
            case_id, case.counts, failure, traceback.format_exc(), f"{place.filename}:{place.lineno}"
        )
    return CaseResult(case_id, case.counts)


def run_cases(options: FuzzOptions, folder: Path) -> Iterator[CaseResult]:
    """Saves the findings in `folder`. One that ends the worker also ends the run."""
    sites = set()
    with tempfile.TemporaryDirectory(prefix="tessera-fuzz-") as scratch, open_empty(find_redis()) as url:
        tape = Path(scratch, "tape")
        for result in _supervise(options, url, tape):
            if result.failure and result.site not in sites:
                sites.add(result.site)
                saved = options.replayed or _save(tape, folder / "{}-{}-{}.tape".format(*result.case_id))
                result = result._replace(tape=saved)
            yield result


def _save(tape: Path, path: Path) -> Path:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        return shutil.copyfile(tape, path.absolute())
    except OSError as error:
        raise LoadError(f"cannot save a finding as {path}: {error.strerror}") from error


def _supervise(options: FuzzOptions, redis_url: str, tape: Path) -> Iterator[CaseResult]:
    """The worker waits while a result is looked at, so the tape is still that case's."""
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    worker = context.Process(target=_work, args=(options, redis_url, tape, theirs))
    worker.start()
    theirs.close()
    try:
        while result := ours.recv():
            yield result
            ours.send(None)
    except (EOFError, ConnectionError):
        if not tape.exists() or not tape.stat().st_size:
            raise LoadError("the fuzzer's worker could not start") from None
        yield CaseResult(read_tape(options.replayed or tape)[0], Counter(), DIED)
    finally:
        worker.kill()
        worker.join()
        ours.close()


def _work(options: FuzzOptions, redis_url: str, tape: Path, supervisor: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    logging.disable()
    case_id, replayed = read_tape(options.replayed) if options.replayed else (None, None)
    corpus = Corpus(BlockingConnection(redis_url), case_id.seed if case_id else options.seed)
    for each in [case_id] if case_id else _schedule(options):
        # Its thread needs no GIL, so it also ends a loop in the core.
        faulthandler.dump_traceback_later(options.hang_s, exit=True)
        with tape.open("wb") as recording:
            result = _run_case(options.targets[each.target], corpus, FuzzCase(each, recording, replayed))
        faulthandler.cancel_dump_traceback_later()
        try:
            supervisor.send(result)
            supervisor.recv()
        except (EOFError, ConnectionError):
            return
    supervisor.send(None)


def _schedule(options: FuzzOptions) -> Iterator[CaseId]:
    """Gives each target the same time, and at least one case."""
    end_s = time.monotonic() + options.seconds
    spent_s, cases = dict.fromkeys(options.targets, 0.0), Counter[str]()
    while (started_s := time.monotonic()) < end_s or len(cases) < len(spent_s):
        target = min(spent_s, key=spent_s.__getitem__)
        yield CaseId(target, options.seed, cases[target])
        cases[target] += 1
        spent_s[target] += time.monotonic() - started_s
