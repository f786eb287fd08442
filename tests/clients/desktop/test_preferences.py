from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from clients.desktop.bindings import DEFAULT_KEYS, key_name
from clients.desktop.errors import ClientError
from clients.desktop.login import full_url, trust
from clients.desktop.preferences import Preferences, Profile

TEXT = 'View = "Flat"\nTurn-With-Mech = true\n[Keys]\nWait = "return"\nslot_1 = [7, "f2"]\n'


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_options_are_read_as_people_save_them(tmp_path, encoding, line_end):
    (tmp_path / "client.toml").write_bytes(TEXT.replace("\n", line_end).encode(encoding))
    preferences = Profile(tmp_path).preferences
    assert (preferences.view, preferences.turn_with_mech) == ("flat", True)
    assert [preferences.keymap.control_for(key) for key in ("ENTER", "F", "7", "F2", "1")] == [
        *("wait", "confirm", "slot_1", "slot_1", None)
    ]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"veiw = 1", "veiw: there is no such option"),
        (b'view = "round"', "'flat' or 'slanted'"),
        (b"view = flat", "not valid TOML"),
        (b'name = "\xe9"', "not UTF-8"),
        (b'[keys]\nup = "Upp"', "no key called 'Upp'"),
        (b'[keys]\njump = "J"', "no command called 'jump'"),
        (b'[keys]\nup = "J"\ndown = "j"', "J is given to both up and down"),
    ],
)
def test_a_mistake_is_named(tmp_path, data, cause):
    (tmp_path / "client.toml").write_bytes(data)
    with pytest.raises(ClientError, match=rf"client\.toml.*{cause}"):
        Profile(tmp_path)


def test_taking_a_commands_only_key_leaves_it_another(tmp_path):
    profile = Profile(tmp_path)
    profile.preferences.keymap.bind("chat", "I")
    profile.preferences.keymap.bind("wait", "user_key(2f)")
    profile.save()
    again = Profile(tmp_path).preferences
    assert [again.keymap.control_for(key) for key in ("I", "T", "user_key(2f)")] == [
        "chat",
        "inventory",
        "wait",
    ]


def test_a_command_whose_key_was_already_given_away_gets_a_spare_one():
    keymap = Preferences(keys={"wait": ["G", "U"], "chat": ["R"], "map": ["X", "B", "C", "K"]}).keymap
    keys = [key for command in DEFAULT_KEYS for key in keymap.keys_for(command)]
    assert len(keys) == len(set(keys))
    assert all(keymap.control_for(keymap.keys_for(command)[0]) == command for command in DEFAULT_KEYS)
    assert (keymap.keys_for("wait"), keymap.keys_for("travel")) == (["G", "U"], ["F2"])


def test_every_default_key_is_real_and_has_one_job():
    for command, keys in DEFAULT_KEYS.items():
        assert {Preferences().keymap.control_for(key_name(key)) for key in keys} == {command}


def test_a_new_world_at_an_address_does_not_cost_the_old_token(tmp_path):
    for token in ("old", "new", "new"):
        Profile(tmp_path).keep_token("tcp://localhost:1", "Ada", token)
    assert Profile(tmp_path).tokens("tcp://127.0.0.1:1", "ADA") == ["new", "old"]
    assert Profile(tmp_path).tokens("tcp://127.0.0.1:2", "Ada") == []


def test_a_token_follows_its_world_into_tls_but_never_out_of_it(tmp_path):
    profile = Profile(tmp_path)
    profile.keep_token("tcp://a.test:1", "Ada", "plain")
    profile.keep_token("tls://a.test:1", "Ada", "private")
    assert profile.tokens("tls://a.test:1", "Ada") == ["private", "plain"]
    assert profile.tokens("tcp://a.test:1", "Ada") == ["plain"]


def test_windows_that_save_at_once_lose_no_token(tmp_path):
    names = [f"pilot {number}" for number in range(40)]
    with ThreadPoolExecutor(8) as windows:
        list(windows.map(lambda name: Profile(tmp_path).keep_token("tcp://a.test:1", name, name), names))
    assert [name for name in names if not Profile(tmp_path).tokens("tcp://a.test:1", name)] == []


def deny(monkeypatch, method, times):
    """As Windows does while another program has the file open."""
    usual, denials = getattr(Path, method), iter(range(times))

    def denied(path, *arguments, **options):
        if next(denials, None) is not None:
            raise PermissionError(13, "Access is denied")
        return usual(path, *arguments, **options)

    monkeypatch.setattr(Path, method, denied)


@pytest.mark.parametrize("method", ["open", "replace"])
def test_a_file_in_use_is_waited_for_but_not_for_ever(tmp_path, monkeypatch, method):
    profile = Profile(tmp_path)
    profile.keep_token("tcp://a.test:1", "Ada", "first")
    deny(monkeypatch, method, 3)
    profile.keep_token("tcp://a.test:1", "Ada", "second")
    deny(monkeypatch, method, 10**9)
    with pytest.raises(ClientError, match=r"tokens\.toml.*Access is denied"):
        profile.keep_token("tcp://a.test:1", "Ada", "third")
    monkeypatch.undo()
    assert profile.tokens("tcp://a.test:1", "Ada") == ["second", "first"]


def test_a_certificate_that_cannot_be_used_is_named(tmp_path):
    (tmp_path / "text.pem").write_text("hello")
    for name, cause in (("text.pem", "holds no certificate"), ("missing.pem", "No such file")):
        with pytest.raises(ClientError, match=f"{name}.*{cause}"):
            trust(str(tmp_path / name))


def test_addresses_are_completed_or_refused():
    assert [full_url(each) for each in (" LocalHost ", "TCP://[::1]:8/", "tls://a.test")] == [
        "tcp://localhost:7777",
        "tcp://[::1]:8",
        "tls://a.test:7777",
    ]
    for wrong in ("", "http://localhost", "localhost:port", "localhost:99999", "a..b"):
        with pytest.raises(ClientError, match="looks like"):
            full_url(wrong)
