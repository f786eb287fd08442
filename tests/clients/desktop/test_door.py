import pytest

from tests.support.desktop import DesktopUser

pytestmark = pytest.mark.slow


def test_a_guest_is_greeted_warned_logged_out_and_let_back_in(greed, display, tmp_path):
    greed.call("admin", "motd", "Double salvage tonight")
    with DesktopUser(display, tmp_path, greed.url, "--name", "Ada") as player:
        player.sees("Double salvage tonight")
        greed.call("admin", "door", "close", "--in", "9min", "--message", "Patch 2")
        player.sees("minutes: Patch 2")
        player.sees("The world closes in 8:")
        greed.call("admin", "door", "close")
        player.sees("This world is closed: Patch 2.")
        player.press("Return", "Return")
        player.sees("This world is closed: Patch 2.")
        greed.call("admin", "door", "open")
        player.press("Return")
        player.sees("Double salvage tonight")
