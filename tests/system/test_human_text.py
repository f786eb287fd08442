"""Text and names as people write them, through a real world with both games."""

import json

import pytest

from clients.python_bot import LoginRefused, Outcome, Refused, connect, isles, notices
from tests.support.live_world import LiveWorld, error_line
from tests.support.text_samples import FAMILY, FIT, UNFIT
from tests.support.wait import eventually

pytestmark = pytest.mark.slow

LINE = " ".join(FIT)
LONGEST = "\U0001fae8" * 200
OVERRIDE = "pay \u202e001"


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    with LiveWorld(data=tmp_path_factory.mktemp("text"), world_size=256, isles_shards=1) as started:
        yield started.up()
        assert "Traceback" not in started.supervisor.output


def texts(bot, kind):
    return [each.text for each in bot.notices if isinstance(each, kind)]


async def test_greed_delivers_chat_whispers_and_reports(world, monkeypatch):
    # Four bytes a letter, so that the whisper is the largest that there can be.
    name = "\U00020bb7" * 24
    async with connect(world.url, name="Ada") as ada, connect(world.url, name=name) as other:
        await ada.say(LINE)
        await ada.whisper(name, LONGEST)
        await other.report("Ada", FAMILY)
        await eventually(lambda: LINE in texts(ada, notices.Chat) and LONGEST in texts(other, notices.Chat))
        with pytest.raises(Refused) as refused:
            await other.say(OVERRIDE)
        assert refused.value.outcome == Outcome.BAD_TEXT
    (report,) = json.loads(world.call("admin", "reports", "--json").stdout)["reports"]
    assert (report["reason"], report["lines"][-1]) == (FAMILY, LONGEST)
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    assert r"\U0001fae8" in world.run("admin", "reports").stdout


async def test_isles_delivers_titles_and_chat(world):
    async with isles.connect(world.url, name="Bea") as bea:
        with pytest.raises(Refused, match=r"U\+202E"):
            await bea.host(OVERRIDE, "human")
        await bea.host(FIT[-2], "human")
        await bea.say(LINE)
        await bea.say(LONGEST)
        with pytest.raises(Refused, match="marks on one letter"):
            await bea.say("Z" + "\u0301" * 50)
        assert bea.view.match.title == FIT[-2]
        assert [line.text for line in bea.view.chat] == [LINE, LONGEST]


async def test_operators_announce_and_give_reasons_by_the_same_rule(world):
    async with connect(world.url, name="Cy") as cy:
        for text in (LINE, "\U0001fae8" * 500):
            assert world.call("admin", "announce", text).returncode == 0
            await eventually(lambda text=text: f"Announcement: {text}" in texts(cy, notices.Info))
    for text, cause in UNFIT.items():
        assert cause in error_line(world.call("admin", "announce", text))
    assert "marks" in error_line(world.call("admin", "ban", "Cy", "--reason", "Z" + "\u0301" * 50))
    assert world.call("admin", "ban", "Cy", "--reason", LINE).returncode == 0
    with pytest.raises(LoginRefused) as refused:
        async with connect(world.url, token=cy.token):
            pass
    assert LINE in str(refused.value)


async def test_a_punctuated_name_signs_up_and_logs_in_from_any_keyboard(world):
    password = f"open {FIT[-1]} \u2764\ufe0f"
    async with connect(world.url, name="J. O\u2019Brien") as first:
        await first.set_password(password)
    async with connect(world.url, name="j o'brien", password=password) as again:
        assert again.name == "J. O'Brien"
