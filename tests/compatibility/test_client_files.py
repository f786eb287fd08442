"""The desktop client's files, as release 0.1.0 wrote them. A guest's token is their only key."""

from clients.desktop.preferences import Profile

TOKENS = '["tcp://127.0.0.1:7777"]\nada = ["newer", "older"]\n'
OPTIONS = """
view = "flat"
turn_with_mech = true
zoom = -1
sound = false
hints = false

[keys]
wait = ["Space", "Period"]
"""


def test_the_first_releases_files_are_read(tmp_path):
    (tmp_path / "tokens.toml").write_text(TOKENS)
    (tmp_path / "client.toml").write_text(OPTIONS)
    profile = Profile(tmp_path)

    assert profile.tokens("tcp://localhost:7777", "Ada") == ["newer", "older"]
    assert (profile.preferences.view, profile.preferences.zoom) == ("flat", -1)
