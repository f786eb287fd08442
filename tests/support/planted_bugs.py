"""Plants bugs in the games' rules."""

import functools

from loadtest.verify.rule_faults import raising_at_return

PLANTED = "a planted bug"
GAME_FOLDERS = ("/shard/games/", "/shard/grid/", "/shard/rooms/")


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


def bug_at_return(number, is_guilty):
    """`raising_at_return` in the games' functions, counting those for which `is_guilty()`."""

    def is_counted(frame):
        return any(each in frame.f_code.co_filename for each in GAME_FOLDERS) and is_guilty()

    return raising_at_return(number, is_counted, Bug)
