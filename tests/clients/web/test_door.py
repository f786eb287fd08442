import re

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.slow


@pytest.fixture
def admin(isles):
    def admin(*words):
        result = isles.call("admin", *words)
        assert result.returncode == 0, result.stderr
        return result.stdout

    yield admin
    admin("door", "open")
    admin("motd", "--clear")


def test_a_guest_keeps_their_key_through_a_closing_and_an_invited_player_gets_in(visit, admin):
    guest = visit().log_in("Early")
    admin("door", "close", "--message", "Back at <six>")
    guest.sees("This world is closed: Back at <six>.")
    guest.page.reload()
    guest.sees("This world is closed")

    tester = visit(on_phone=True)
    tester.press("Play as a guest")
    tester.sees("This world is closed")
    tester.press("I have played before")
    tester.fill({"Your name": "Tester", "Password": admin("door", "invite", "Tester").split()[-1]})
    tester.press("Log in", "Account of Tester")

    admin("door", "open")
    guest.press("Connect again", "Account of Early")


def test_the_message_of_the_day_and_a_countdown_are_shown_as_text(visit, admin):
    admin("motd", "Tonight: <b>double</b> mana")
    player = visit(on_phone=True).log_in("Reader")
    player.sees("Tonight: <b>double</b> mana")
    player.press("Close the message of the day")
    expect(player.page.locator("#motd")).to_be_empty()
    admin("door", "close", "--in", "3h", "--message", "A <i>new</i> map")
    player.sees(re.compile(r"The world closes in . hours: A <i>new</i> map"))
    admin("door", "open")
    player.sees("called off")
