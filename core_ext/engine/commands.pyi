__pyx_capi__: dict[str, object]

def check_number(number: int, last: int, queued: int) -> int:
    """1 for the next number, 0 for a repeat or a gap, and -1 for one beyond the window."""

def push_outcome(outcomes: int, outcome: int) -> int:
    """The word of recent outcomes that a snapshot repeats, with one more in its lowest byte."""
