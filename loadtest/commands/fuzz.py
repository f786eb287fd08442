"""`tessera fuzz`."""

import json
import secrets
import shlex
from collections.abc import Sequence
from pathlib import Path

from loadtest.commands.output import tell
from loadtest.verify.fuzz import runner
from loadtest.verify.fuzz.case import read_tape
from loadtest.verify.fuzz.targets import TARGETS, Target
from protocol.common.cli import CommandError
from store.local.redis_program import find_redis


def _tell_finding(finding: runner.FuzzFinding) -> None:
    tell(f"{finding.trace}Finding in {finding.case_id}: {finding.failure}\nIts input is in {finding.tape}\n")


def _choose(names: Sequence[str]) -> dict[str, Target]:
    for name in names:
        if name not in TARGETS:
            raise CommandError(f"there is no target {name!r}: choose from {', '.join(TARGETS)}")
    return {name: TARGETS[name] for name in names}


def fuzz(
    seconds: int, seed: int | None, targets: Sequence[str], replay: Path | None, folder: Path, as_json: bool
) -> None:
    seed = secrets.randbelow(10**6) if seed is None else seed
    sanitized = runner.is_sanitized()
    chosen = _choose([read_tape(replay)[0].target] if replay else targets or list(TARGETS))
    options = runner.FuzzOptions(chosen, seed, seconds, replay)
    if not as_json:
        doing = f"Replaying {replay}" if replay else f"Fuzzing with seed {seed} for {seconds} s"
        how = "under ASan and UBSan" if sanitized else "without sanitizers ('make fuzz' has them)"
        tell(f"{doing}, {how}")
    report = runner.fuzz(options, find_redis(tell), folder, _tell_finding)
    if as_json:
        findings = [
            each.case_id._asdict() | {"failure": each.failure, "input": str(each.tape)}
            for each in report.findings
        ]
        summary = {"seed": None if replay else seed, "sanitized": sanitized, "targets": report.counts}
        print(json.dumps(summary | {"findings": findings}))
    else:
        print(f"{'target':<18}{'cases':>8}{'inputs':>10}{'failed':>8}")
        for target, counts in report.counts.items():
            print(f"{target:<18}{counts['cases']:>8,}{counts['inputs']:>10,}{counts['failed']:>8,}")
    if report.findings:
        flag = f"--replay {shlex.quote(str(report.findings[0].tape))}"
        command = f'make fuzz ARGS="{flag}"' if sanitized else f"tessera fuzz {flag}"
        raise CommandError("it fails again" if replay else f"replay the first finding with: {command}")
