"""Plants bugs in the games' rules."""

import contextlib
import functools
import sys

PLANTED = "a planted bug"
GAME_FOLDERS = ("/shard/games/", "/shard/rooms/")


class Bug(Exception):
    def __init__(self):
        super().__init__(PLANTED)


def plant(monkeypatch, owner, name, *, when=lambda *_, **__: True, after=False):
    """Make a function raise, before or after it has done its work."""
    original = getattr(owner, name)

    @functools.wraps(original)
    def buggy(*arguments, **keywords):
        if not when(*arguments, **keywords):
            return original(*arguments, **keywords)
        if after:
            original(*arguments, **keywords)
        raise Bug

    monkeypatch.setattr(owner, name, buggy)


@contextlib.contextmanager
def bug_at_return(number, is_guilty):
    """Raise at one of the returns of a game's functions, counting those for which `is_guilty()`.

    Yields a list, which then has the function's name.
    """
    hit, left = [], number

    def on_event(frame, event, _):
        nonlocal left
        path = frame.f_code.co_filename
        if event == "return" and any(each in path for each in GAME_FOLDERS) and is_guilty():
            left -= 1
            if left < 0 and not frame.f_code.co_flags & 0x20:  # A generator may be being closed.
                hit.append(frame.f_code.co_qualname)
                raise Bug

    sys.setprofile(on_event)
    try:
        yield hit
    finally:
        sys.setprofile(None)
