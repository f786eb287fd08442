"""A rule is handed what it needs, and nothing else."""

import ast
import re
from pathlib import Path

import pytest

from shard.games.greed import rules

SOURCES = {path.name: path.read_text("utf-8") for path in sorted(Path(rules.__file__).parent.rglob("*.py"))}


@pytest.mark.parametrize("name", SOURCES)
def test_a_class_uses_all_that_it_is_handed_and_reaches_nothing_through_it(name):
    for kind in (node for node in ast.parse(SOURCES[name]).body if isinstance(node, ast.ClassDef)):
        code = ast.unparse(kind)
        handed = re.findall(r"^    (_\w+): ", code, flags=re.MULTILINE)
        assert [each for each in handed if not re.search(rf"self\.{each}\b", code)] == []
        assert re.findall(r"self\._\w+\._\w+", code) == []
