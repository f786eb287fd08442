"""`tessera fuzz`."""

import json
import secrets
import shlex
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

from loadtest.commands.output import tell
from loadtest.verify.fuzz import runner
from loadtest.verify.fuzz.case import read_tape
from loadtest.verify.fuzz.targets import TARGETS, Target
from protocol.common.cli import CommandError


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
    totals, findings = defaultdict[str, Counter[str]](Counter), []
    for each in runner.run_cases(options, folder):
        totals[each.case_id.target] += each.counts + Counter(cases=1, failed=bool(each.failure))
        if each.tape:
            tell(f"{each.trace}Finding in {each.case_id}: {each.failure}\nIts input is in {each.tape}\n")
            findings.append(each.case_id._asdict() | {"failure": each.failure, "input": str(each.tape)})
    if as_json:
        summary = {"seed": None if replay else seed, "sanitized": sanitized, "targets": totals}
        print(json.dumps(summary | {"findings": findings}))
    else:
        print(f"{'target':<18}{'cases':>8}{'inputs':>10}{'failed':>8}")
        for target, counts in totals.items():
            print(f"{target:<18}{counts['cases']:>8,}{counts['inputs']:>10,}{counts['failed']:>8,}")
    if findings:
        flag = f"--replay {shlex.quote(str(findings[0]['input']))}"
        command = f'make fuzz ARGS="{flag}"' if sanitized else f"tessera fuzz {flag}"
        raise CommandError("it fails again" if replay else f"replay the first finding with: {command}")
