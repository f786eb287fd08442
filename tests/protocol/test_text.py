import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from protocol.text import escape_controls, text_problem, without_controls
from tests.support.text_samples import FIT, UNFIT


@pytest.mark.parametrize("line", FIT, ids=ascii)
def test_what_people_write_is_allowed(line):
    assert text_problem(line, 200) is None


@pytest.mark.parametrize(("line", "cause"), UNFIT.items(), ids=range(len(UNFIT)))
def test_what_steers_reorders_or_floods_a_screen_is_refused_with_its_cause(line, cause):
    assert cause in text_problem(line, 200)


def test_length_is_counted_in_code_points():
    assert text_problem("\U0001f600" * 200, 200) is None
    assert text_problem("a" * 201, 200) == "has 201 characters, and may have 200"


def test_no_letter_or_symbol_that_python_knows_is_refused():
    known = (chr(code) for code in range(0x20000) if chr(code).isprintable())
    assert [each for each in known if text_problem(f"a{each}", 200)] == []


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.text(st.characters(categories=["Cc", "Cf", "Cs", "Zl", "Zp", "Zs", "Ll"]), max_size=8))
def test_no_control_or_override_gets_through(text):
    for shown in (escape_controls(text), without_controls(text), "" if text_problem(text, 200) else text):
        assert not {unicodedata.category(each) for each in shown} & {"Cc", "Cs", "Zl", "Zp"}
        assert not set(map(unicodedata.bidirectional, shown)) & {
            "LRE",
            "RLE",
            "LRO",
            "RLO",
            "LRI",
            "RLI",
            "FSI",
        }
