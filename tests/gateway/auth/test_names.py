"""A name that only looks like another player's is refused."""

import subprocess
import sys
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from protocol.greed.notices import Chat
from protocol.limits import MAX_NAME_BYTES, MAX_NAME_CHARACTERS
from protocol.name_rule import accept_name
from protocol.names import key_of_name, lookalike_key
from protocol.text import text_problem
from store.accounts import logins

PEOPLE = [
    *("Ada", "Þór", "Nguyễn Văn", "Łukasz", "Мария", "Νίκος", "Հայկ", "ნინო", "דוד", "محمد 2", "ሰላም"),
    *(
        "प्रिया",
        "प्रिय",
        "தமிழ்",
        "สมศักดิ์",
        "ကျော်",
        "李小龙",
        "佐々木",
        "タナカ太郎",
        "DJ さくらー",
        "かき",
        "がき",
        "김철수",
    ),
    *("O'Brien", "J. Smith", "J.R.R. Tolkien", "J.-P. Roy", "Sam Davis Jr.", "De' Medici", "van 't Hoff"),
    *(
        "\u041c\u0430\u0440'\u044f\u043d\u0430",
        "ג'ורג'",
        "Gal·la",
        "ジョン・スミス",
        "\u0639\u0644\u06cc\u200c\u0631\u0636\u0627",
        "ශ්\u200dරී",
    ),
]
# A name, and what would pass for it.
TWINS = {
    "Ada": ["ADA", "\uff21\uff44\uff41", "Ada\u0301", "Ad\u00e1", "A\u0111a", "\u13aa\u13a0\u13aa"],
    "Bill": ["BiII", "Bi11", "B1ll", "B\u0131ll"],
    "Bob": ["B0b", "\u0412\u041e\u0412", "\u0299\u1d0f\u0299", "\ua4d0\ua4f3\ua4d0"],
    "Tom W": ["Torn W", "Tom_W", "Tom.W", "Tom-VV", "\u0422\u041e\u041c \u051c", "Tom\u3000W"],
    "Nova": ["\u039d\u03bf\u03bd\u03b1"],
    "Νίκος": ["ΝΊΚΟΣ", "νικος", "Ni\u0138oo"],
    "OBrien": ["O'Brien", "O\u2019Brien", "0`Brien", "'OBrien'", "OBrien."],
    "O Neil": ["O'Neil", "O\u02bcNeil", "O. Neil"],
    "D'Arcy": ["DArcy", "D Arcy", "D\u2018Arcy", "D\u00b4Arcy", "DArc'y"],
    "J Smith": ["J. Smith", "J.-Smith", "J.\u00a0Smith", "J\u00b7Smith", "J\uff0e\u3000Smith", "J' Smith"],
    "גיון": ["\u05d2'\u05d5\u05df"],
    "ol": ["\u05d5\u05e1"],
    "力士": ["\u30ab\u571f"],
}
UNFIT = [
    *("A\u200bda", "A\u200dda", "A\u00adda", "Ada\ufe0f", "Ada\u3164", "\u115f", "A\u202eda", "\u2066Ada"),
    *(
        "\u0410da",
        "Ad\u03b1",
        "Ada \u0416",
        "2 محمد",
        "محمد a",
        "\u0301Ada",
        "1\u0301",
        "Ada\u02bd",
        "Ada\u01c3",
    ),
    *("Z\u0300\u0316\u0317\u0318\u0319", "\u0e01\u0e34\u0e34", "\U0001d400da", "Ada\U0001f600", "é\u2028a"),
    *("'", ".", "O''Brien", "J.. Smith", "J . Smith", ".Ada", "Ada, Bob", "Ada'.", "a{0}", "a'\u0301"),
    *("é  a", " é", "é-", "é" * 25, "é\n", "é<b>", "\ud800"),
]


def test_people_can_have_their_own_names():
    assert [accept_name(name) for name in PEOPLE] == PEOPLE
    assert len(set(map(key_of_name, PEOPLE))) == len(PEOPLE)
    assert [accept_name(typed) for typed in ("Jose\u0301", "\uff21\u3000\uff22")] == ["Jos\u00e9", "A B"]


@pytest.mark.parametrize("name", UNFIT, ids=ascii)
def test_an_unfit_name_is_refused(name):
    assert accept_name(name) is None


def test_no_name_can_pass_for_another_whichever_came_first(login_world):
    world = login_world()
    for name, twins in TWINS.items():
        world.call(logins.log_in("greed", name, "holder", new_name=name))
        assert {twin: world.refusal(name=twin).code for twin in twins} == dict.fromkeys(twins, "name_taken")
    world.enter(name="\u039d\u03bf\u03bd\u03bf")
    assert [world.refusal(name=name).code for name in ("Novo", "\u039d\u039f\u039d\u039f")] == [
        "name_taken"
    ] * 2


def test_a_player_is_reached_by_any_spelling_of_their_name(login_world):
    world = login_world()
    speaker, listener = world.enter(name="Ada"), world.enter(name="Jose\u0301 李")
    speaker.send(speaker.client.whisper("JOSE_李", "hola"))
    world.run_until(lambda: listener.heard(Chat) and speaker.heard(Chat))
    assert speaker.heard(Chat)[0].to == listener.view.me.name == "Jos\u00e9 李"

    speaker.send(speaker.client.ignore("J0SE.李"))
    world.run_until(lambda: speaker.view.ignored)
    listener.send(listener.client.say("psst"), listener.client.whisper("ada", "psst"))
    world.run_until(lambda: len(listener.heard(Chat)) == 3)
    world.run(1000)
    assert [line.text for line in speaker.heard(Chat)] == ["hola"]


@pytest.mark.parametrize(
    ("name", "key", "look"),
    [
        ("Tim_W.7", "tlrn vv 7", "tlrn vv 7"),
        ("Νίκος", "vl\u0138oo", "nl\u0138oo"),
        # These letters and digits fold to an apostrophe and to dots.
        ("\u05d9\u05d5\u05e1\u05d9", "'lo'", "'ol'"),
        ("\u0628\u0661\u0660\u0660", "\u0628l  ", "\u0628l  "),
    ],
)
def test_the_keys_that_the_first_release_stored_still_hold(name, key, look):
    assert (key_of_name(name), lookalike_key(name)) == (key, look)


def test_numbered_names_stay_apart():
    names = [f"swarm-{number}" for number in range(11_000)]
    names += [f"bot {first}-{second:x}" for first in range(120) for second in range(40)]
    assert len(set(map(key_of_name, names))) == len(names)


def test_ascii_names_load_no_table():
    program = (
        "import sys; from protocol.name_rule import accept_name; from protocol.names import *;"
        "assert key_of_name(accept_name('Ada 1')) == lookalike_key('ada_l');"
        "assert not any('confusable' in name for name in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], check=True)


def letters_of(first, last):
    return st.text(st.characters(min_codepoint=first, max_codepoint=last), max_size=5)


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(letters_of(0x20, 0x24F) | letters_of(0x370, 0x3CE) | letters_of(0x400, 0x4FF) | st.text(max_size=3))
def test_a_name_is_fit_to_show_and_has_one_key_however_it_is_typed(typed):
    key = key_of_name(typed)
    if (name := accept_name(typed)) is not None:
        assert accept_name(name) == name
        assert text_problem(name, MAX_NAME_CHARACTERS) is None
        assert len(name.encode()) <= MAX_NAME_BYTES
        assert key.strip()
        assert {key_of_name(each) for each in (name, name.lower(), unicodedata.normalize("NFD", name))} == {
            key
        }
