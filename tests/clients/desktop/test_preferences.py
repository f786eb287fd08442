import pytest

from clients.desktop.bindings import DEFAULT_KEYS, key_name
from clients.desktop.errors import ClientError
from clients.desktop.joining import full_url
from clients.desktop.preferences import Preferences, Profile

TEXT = 'View = "Flat"\nTurn-With-Mech = true\n[Keys]\nWait = "return"\nslot_1 = [7, "f2"]\n'


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_options_are_read_as_people_save_them(tmp_path, encoding, line_end):
    (tmp_path / "client.toml").write_bytes(TEXT.replace("\n", line_end).encode(encoding))
    preferences = Profile(tmp_path).preferences
    assert (preferences.view, preferences.turn_with_mech) == ("flat", True)
    assert [preferences.command_for(key) for key in ("ENTER", "F", "7", "F2", "1")] == [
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
    profile.preferences.bind("chat", "I")
    profile.preferences.bind("wait", "user_key(2f)")
    profile.save()
    again = Profile(tmp_path).preferences
    assert [again.command_for(key) for key in ("I", "T", "user_key(2f)")] == ["chat", "inventory", "wait"]


def test_every_default_key_is_real_and_has_one_job():
    for command, keys in DEFAULT_KEYS.items():
        assert {Preferences().command_for(key_name(key)) for key in keys} == {command}


def test_a_new_world_at_an_address_does_not_cost_the_old_token(tmp_path):
    for token in ("old", "new", "new"):
        Profile(tmp_path).keep_token("tcp://localhost:1", "Ada", token)
    assert Profile(tmp_path).tokens("tcp://127.0.0.1:1", "ADA") == ["new", "old"]
    assert Profile(tmp_path).tokens("tcp://127.0.0.1:2", "Ada") == []


def test_addresses_are_completed_or_refused():
    assert [full_url(each) for each in (" LocalHost ", "TCP://[::1]:8/")] == [
        "tcp://localhost:7777",
        "tcp://[::1]:8",
    ]
    for wrong in ("", "http://localhost", "localhost:port", "localhost:99999", "a..b"):
        with pytest.raises(ClientError, match="looks like"):
            full_url(wrong)
