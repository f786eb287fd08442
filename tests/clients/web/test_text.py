import pytest

from tests.support.text_samples import FIT

pytestmark = pytest.mark.slow

EMOJI = "\U0001f600"


def test_fields_count_characters_as_the_server_does(visit):
    player = visit().log_in("Jo O'Hara")
    player.host(EMOJI * 40)
    player.sees(EMOJI * 40)
    for line in (" ".join(FIT), EMOJI * 200):
        player.fill({"Message": line})
        player.press("Send")
        player.sees(line)
    player.fill({"Message": EMOJI * 201})
    assert not player.page.get_by_label("Message").evaluate("field => field.checkValidity()")
