__pyx_capi__: dict[str, object]

def set_running(kind: str, subject: str | int, detail: int) -> None: ...
def clear_running() -> None: ...
def beat() -> None:
    """Say that the event loop is turning."""

def start(
    reporter: list[str], environment: dict[str, str], activity_limit_ms: int, stall_limit_ms: int
) -> None:
    """From now on, a crash or a hang prints Python's stack and replaces this process with `reporter`.

    That gets two more arguments: the signal's number or "hang", and the culprit's kind, subject and detail
    with tabs between, or nothing. It is a hang if one activity, or all together, use up their limit of CPU
    time between two beats. Call it from the main thread.
    """
