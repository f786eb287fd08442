"""`tessera ops` and its page, in a real browser, while their world suffers."""

import asyncio
import contextlib
import json
import os
import signal
import threading
import urllib.error
from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect

from clients.python_bot import connect
from tests.support.browser import chromium
from tests.support.live_world import LIMIT_S, LiveWorld, fetch, read_metrics
from tests.support.wait import eventually, wait_until

pytestmark = pytest.mark.slow

NEW_OWNER = "<img src=x>"  # An id is text, whatever it looks like.


def probe(url, path):
    try:
        response = fetch(url.removesuffix("metrics") + path)
    except urllib.error.HTTPError as error:
        response = error
    with response:
        return response.status, response.read().decode().strip()


@contextlib.contextmanager
def one_player(url):
    """In a thread, since Playwright holds this one's event loop."""
    done = threading.Event()

    async def stay():
        async with connect(url, name="Ada"):
            await eventually(done.is_set, 2 * LIMIT_S)

    with ThreadPoolExecutor() as pool:
        staying = pool.submit(lambda: asyncio.run(stay()))
        try:
            yield
        finally:
            done.set()
        staying.result()


@pytest.fixture
def page():
    expect.set_options(timeout=1000 * LIMIT_S)
    with chromium() as browser:
        page, problems = browser.new_page(), []
        page.on("console", lambda message: problems.append(message.text))
        page.on("pageerror", problems.append)
        yield page
    assert [problem for problem in problems if "net::ERR_" not in str(problem)] == []


def test_a_failover_and_an_outage_can_be_watched(page, redis_server):
    with LiveWorld(redis=redis_server.url, world_size=256, tick_ms=100, lease_ms=1000).init() as world:
        first, gateway, ops = world.start_shard("--id", "first"), world.start_gateway(), world.start_ops()
        assert "default-src 'none'" in page.goto(ops.url).headers["content-security-policy"]
        health, zone, events = page.locator("#health"), page.locator(".zone"), page.locator("#events")

        with one_player(world.url):
            expect(zone.locator("title")).to_have_text("Zone 0,0: first, 1 player")
            expect(health).to_have_text("Everything is running")
            expect(page.locator("#shards .tick")).to_contain_text(" ms")
            expect(page.locator("#shards .probe")).to_contain_text(" ms")
            expect(page.locator("#land image")).to_have_attribute("href", "land/0,0.png")
            assert probe(ops.url, "land/1,0.png")[0] == 404
            expect(page.locator("#world-title")).to_have_text("GREED's world")
            first_colour = zone.get_attribute("style")

            first.kill()
            expect(health).to_have_text("first is dead: no owner for 1 zone")
            expect(zone).to_have_class("zone unserved")

            new_owner = world.start_shard("--id", NEW_OWNER)
            expect(events).to_contain_text(f"{NEW_OWNER} recovered 1 zone of first")
            expect(zone.locator("title")).to_have_text(f"Zone 0,0: {NEW_OWNER}, 1 player")
            expect(zone).to_have_class("zone")
            expect(health).to_have_text("first is dead")
            assert zone.get_attribute("style") != first_colour
            assert page.locator("main img").count() == 0
            assert "first" in [each["labels"]["id"] for each in json.loads(probe(ops.url, "targets")[1])]
            assert probe(new_owner.metrics_url, "readyz") == (200, "ok")

        redis_server.kill()
        expect(health).to_contain_text("Redis is not available")
        expect(events).to_contain_text(f"{NEW_OWNER} is paused")
        for url in (new_owner.metrics_url, gateway.metrics_url, ops.url):
            assert probe(url, "livez") == (200, "ok")
        assert probe(new_owner.metrics_url, "readyz") == (503, "paused")
        wait_until(lambda: probe(gateway.metrics_url, "readyz") == (503, "paused: Redis does not answer"))
        assert probe(ops.url, "readyz") == (200, "ok")
        assert NEW_OWNER in [each["labels"]["id"] for each in json.loads(probe(ops.url, "targets")[1])]
        assert read_metrics(f"{ops.url}metrics")["tessera_redis_up"] == 0

        # With Redis away its drain cannot end, so it stays to be asked.
        os.kill(new_owner.pid, signal.SIGTERM)
        wait_until(lambda: probe(new_owner.metrics_url, "readyz") == (503, "stopping"))

        assert ops.stop(signal.SIGTERM) == 0
        expect(health).to_have_text("The ops server does not answer")
        assert "Traceback" not in ops.output


def test_a_world_without_land_has_no_map(page, redis_server):
    with LiveWorld(redis=redis_server.url).init() as world:
        page.goto(world.start_ops().url)
        expect(page.locator("#health")).to_have_text("No shard is running")
        world.start_shard("--game", "isles")
        world.start_gateway()
        expect(page.locator("#health")).to_have_text("Everything is running")
        expect(page.locator("#shards .holds")).to_have_text("Isles · 0 players")
        expect(page.locator("#world")).to_be_hidden()
