"""The flags that Tessera adds to locust's."""

import argparse
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from loadtest.limits import MAX_THINK
from loadtest.users import plan
from loadtest.users.locust_classes import is_shipped, kind_of, loaded_classes


def _parse_mix(text: str) -> dict[str, int]:
    return plan.parse_mix(text, sorted(set(map(kind_of, loaded_classes()))))


def _parse_required(text: str) -> tuple[str, ...]:
    return plan.parse_required(text, allows_any=not all(map(is_shipped, loaded_classes())))


def _checked(parse: Callable[[str], object]) -> Callable[[str], str]:
    """The option stays text, which locust can send to workers and show in its form."""

    def check(text: str) -> str:
        try:
            parse(text)
        except ValueError as error:
            raise argparse.ArgumentTypeError(str(error)) from None
        return text

    return check


def add_options(parser: Any) -> None:
    parser.set_defaults(
        num_users=plan.DEFAULT_USERS,
        spawn_rate=plan.DEFAULT_SPAWN_RATE,
        web_host="127.0.0.1",
        master_bind_host="127.0.0.1",
    )
    limits = plan.Thresholds()
    stall = f"{limits.max_stall_ms:g}, or {limits.max_paused_stall_ms:g} if the world was paused"
    for flag, kind, default, meaning, is_in_form in (
        ("--mix", _checked(_parse_mix), None, f"Kinds of user, as in {plan.DEFAULT_MIX}", False),
        ("--think", float, 1.0, f"Multiplies all think times, by at most {MAX_THINK:g}", True),
        ("--timeout", float, plan.DEFAULT_TIMEOUT_S, "Seconds after which an action fails", True),
        ("--max-failure-ratio", float, limits.max_failure_ratio, "From 0 to 1", False),
        ("--max-p95-ms", float, limits.max_p95_ms, "Of all actions together", False),
        ("--max-p99-ms", float, limits.max_p99_ms, "Of all actions together", False),
        ("--max-stall-ms", float, None, f"The longest that a user may be held up (default: {stall})", False),
        ("--require", _checked(_parse_required), "", f"Any of {','.join(plan.REQUIRABLE_COUNTS)}", False),
        ("--accounts", str, "", "The folder of saved tokens", False),
        ("--summary", str, "", "Write the result to this file, as JSON", False),
        ("--stop-fd", int, 0, argparse.SUPPRESS, False),
    ):
        parser.add_argument(flag, type=kind, default=default, help=meaning, include_in_web_ui=is_in_form)
    parser.add_argument("--shape", choices=plan.SHAPES, default="steady", include_in_web_ui=False)


def read_mix(options: Any) -> dict[str, int] | None:
    return None if options.mix is None else _parse_mix(options.mix)


def read_thresholds(options: Any) -> plan.Thresholds:
    required = _parse_required(options.require)
    limits = plan.Thresholds(options.max_failure_ratio, options.max_p95_ms, options.max_p99_ms, required)
    if options.max_stall_ms is None:
        return limits
    return replace(limits, max_stall_ms=options.max_stall_ms, max_paused_stall_ms=options.max_stall_ms)
