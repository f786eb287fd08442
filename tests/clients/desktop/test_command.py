"""`tessera-play` beside `tessera play`."""

import sys

import pytest

from clients.desktop import cli
from tests.support.live_world import call_tessera


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        (["--help"], 0),
        (["http://a.test"], 1),
        (["127.0.0.1", "--certificate", "a.pem"], 1),
        (["--nmae", "Ada"], 2),
        (["--screenshot", "$HOME/a.png"], 2),
        (["one", "two"], 2),
    ],
)
def test_both_say_the_same_and_end_alike(arguments, status, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    monkeypatch.setattr(sys, "argv", ["tessera-play", *arguments])
    with pytest.raises(SystemExit) as ending:
        cli.main()
    printed, whole = capsys.readouterr(), call_tessera("play", *arguments)
    assert (ending.value.code, whole.returncode) == (status, status)
    assert tuple(printed) == tuple(
        each.replace("tessera play", "tessera-play") for each in (whole.stdout, whole.stderr)
    )
