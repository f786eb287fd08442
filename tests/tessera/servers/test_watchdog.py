import importlib

import pytest

from tessera.servers.watchdog import identify_build


@pytest.mark.parametrize(
    ("name", "file"), [("one_file", "one_file.py"), ("a_package", "a_package/__init__.py")]
)
def test_a_change_to_an_outside_game_is_another_build(tmp_path, monkeypatch, name, file):
    (source := tmp_path / file).parent.mkdir(exist_ok=True)
    source.write_text("class Plugin: pass")
    monkeypatch.syspath_prepend(tmp_path)
    plugin = importlib.import_module(name).Plugin()
    before = identify_build(plugin)
    assert identify_build(plugin) == before
    source.write_text("class Plugin: fixed = True")
    assert identify_build(plugin) != before
