"""The HTML report, which people send on."""

import re
from collections import Counter

import pytest

from loadtest.users import plan, report, summary
from loadtest.users.stalls import Stalls
from loadtest.users.summary import ActionStats, FailureCount, Summary, printable
from tests.support.browser import chromium

MARKUP = "<img src=x onerror=alert(1)></td></table>" + "w" * 200


def render(text, samples=()):
    total = ActionStats("tcp", text, 1_234_567, 1, 71, 170, 7600, 7971)
    checks = summary.check(total, Stalls(7971.2786980000419, text), Counter(), plan.Thresholds())
    result = Summary(
        peak_online=50,
        users={text: 50},
        total=total,
        actions=[total],
        failures=[FailureCount("tcp", text, text, 1)],
        play=summary.play_rows(Counter({"kills": 2548, text: 1})),
        longest_stall_ms=7971,
        stalled_user_s=330,
        server_releases=["", text],
        load_cpu_us_per_user_s=None,
        saturation=None,
        checks=checks,
        breaches=[each.breach for each in checks if each.breach],
    )
    return report.render(result, report.Setup(text, "steady", 1.0, 0.0), list(samples))


@pytest.mark.parametrize("count", [0, 1, 2, 65, 20_000])
def test_the_report_stays_small_and_its_numbers_short(count):
    page = render(
        "move", (report.Sample(n + 1.003, 50, 7 * n, 0, 71, 166.2786980000419) for n in range(count))
    )

    assert not re.search(r"\d\.\d{3}", page)
    assert len(page) < 50_000
    assert page.count("<polyline") == (5 if count else 0)


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("GET https://ada:hunter2@isles.test/x", "GET https://***@isles.test/x"),
        ("/join?token=hunter2&page=2", "/join?token=***&page=2"),
        ("{'password': 'hunter2'}", "{'password': '***'}"),
        ("Authorization: Bearer hunter2", "Authorization: Bearer ***"),
        ("no player with aZ6iFKYTv9yemfiGIwmAph1vqGhgi4P5 here", "no player with *** here"),
        ("bad_token: this key is unknown", "bad_token: this key is unknown"),
        ("tcp://127.0.0.1:7777,ws://[::1]:7778", "tcp://127.0.0.1:7777,ws://[::1]:7778"),
    ],
)
def test_credentials_are_masked(text, shown):
    assert printable(text) == shown


def test_a_servers_text_cannot_steer_a_terminal():
    assert printable("0.2\x1b[2J\nPASSED").isprintable()


@pytest.mark.slow
def test_a_browser_shows_the_verdict_and_keeps_text_as_text():
    with chromium() as browser:
        page = browser.new_page(viewport={"width": 900, "height": 700})
        page.set_content(render(MARKUP, [report.Sample(1, 50, 7, 0, 71, 166)]))

        assert page.inner_text("#verdict strong") == "FAILED"
        assert "p99 was 7,600 ms, and may be 1,000" in page.inner_text("#verdict")
        assert "Longest stall\t7,971 ms\tat most 2,000 ms\tnot met" in page.inner_text("#thresholds")
        assert page.inner_text("#version") == f"not reported (0.1.0), {MARKUP}"
        assert "enemies destroyed\n2,548" in page.inner_text("#play")
        assert page.locator("img, script").count() == 0
        last_column = page.locator("#actions tfoot td").last.bounding_box()
        assert last_column["x"] + last_column["width"] <= 900
        assert page.evaluate("document.documentElement.scrollWidth") <= 900
