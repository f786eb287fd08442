"""Settings, content and the desktop client's options are all read by one reader."""

import pytest

from clients.desktop.errors import ClientError
from clients.desktop.preferences import Profile
from protocol.common.cli import CommandError
from shard.content_files import ContentError, parse_tables, read_file
from tessera.settings import load_settings

READERS = (
    lambda path: load_settings(path, {}),
    lambda path: parse_tables(read_file(path), path, ()),
    lambda path: Profile(path.parent),
)


@pytest.mark.parametrize(
    ("raw", "cause"),
    [
        ("# a".encode("utf-16"), "is not UTF-8 (at line 1): save it as UTF-8"),
        ("\n# café".encode("cp1252"), "is not UTF-8 (at line 2): save it as UTF-8"),
        ("a = \u201cb\u201d".encode(), "the character there is a left double quotation mark"),
        (b"a = " + b"[" * 5000, "is not valid TOML"),
        (b"a = " + b"9" * 5000, "is not valid TOML"),
        (b"#" * (2**20 + 1), "is too large"),
    ],
    ids=["utf-16", "cp1252", "quotes", "deep", "digits", "huge"],
)
def test_each_kind_of_file_is_refused_in_the_same_words(tmp_path, raw, cause):
    (path := tmp_path / "client.toml").write_bytes(raw)
    for read in READERS:
        with pytest.raises((CommandError, ContentError, ClientError)) as refusal:
            read(path)
        assert cause in str(refusal.value) and str(path) in str(refusal.value)


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_each_kind_of_file_may_have_a_bom_and_any_line_end(tmp_path, line_end):
    (path := tmp_path / "client.toml").write_text("\n# one\u2028comment\n", "utf-8-sig", newline=line_end)
    assert parse_tables(read_file(path), path, ()) == {}
    assert load_settings(path, {}) == load_settings(None, {})
    assert Profile(tmp_path).preferences == Profile(tmp_path / "none").preferences
