import json
import logging
import random
import subprocess
import sys
import unicodedata

import pytest

from protocol.session import Hello, Welcome
from tessera.logs import MAX_MESSAGE_CHARACTERS, TRACEBACK_MARGIN, Formatter, gist
from tessera.settings import Settings
from tests.support.live_world import ROOT

URL = "rediss+sentinel://game:p%40ss-word@s1,s2/world?sentinel_password=watch-word&ssl_password=key-word"
FORGERY = "x\n12:00:00 up: stopping\r\x1b[2J\x9b31m\u202e\u2028\udc80"
TEXT, JSON = (Formatter(Settings(log_format=each, redis=URL), "shard-1") for each in ("text", "json"))


def record(message, error=None, level=logging.INFO):
    return logging.LogRecord("here", level, "", 0, "%s", (message,), error and (type(error), error, None))


def is_inert(line):
    return not any(
        unicodedata.category(each) in ("Cc", "Cs", "Zl", "Zp") or each == "\u202e" for each in line
    )


def test_text_is_readable_in_any_script():
    assert TEXT.format(record("Ада 李 joined")).endswith(" shard-1: Ада 李 joined")
    assert TEXT.format(record("late", level=logging.WARNING)).endswith(" shard-1: warning: late")


@pytest.mark.parametrize("highest", [0x20, 0x100, 0x3000, 0xD800])
def test_no_text_forges_a_line_or_steers_a_terminal(highest):
    text = FORGERY + "".join(map(chr, random.Random(1).choices(range(highest), k=2000)))
    first, *rest = TEXT.format(record(text, ValueError(text))).splitlines()
    assert all(is_inert(line) for line in (first, *rest))
    assert rest and all(line.startswith(TRACEBACK_MARGIN) for line in rest)
    assert is_inert(TEXT.format_relayed("a", text))
    for line in (JSON.format(record(text, ValueError(text))), JSON.format_relayed("a", text)):
        assert line.isprintable()
        assert json.loads(line)["message"] == text


@pytest.mark.parametrize("formatter", [TEXT, JSON], ids=["text", "json"])
@pytest.mark.parametrize(
    ("text", "secret"),
    [
        (f"cannot use {URL}", "-word"),
        ("AUTH game p@ss-word", "-word"),
        ("it said watch-word and key-word", "-word"),
        ("redis://:zq@other:6379", "zq"),
        (repr(Hello("greed", token="zq1")), "zq"),
        (repr(Welcome(1, "Ada", 1, "zq1")), "zq"),
        ("Hello(name='Ada', password='it\\'s, \"zq\" too')", "zq"),
        (str({"new_password": "it's zq", "token": b"zq"}), "zq"),
        (json.dumps({"password": 'a " zq'}), "zq"),
    ],
)
def test_secrets_are_hidden(formatter, text, secret):
    assert secret not in formatter.format(record(text, ValueError(text)))
    assert secret not in formatter.format_relayed("a", text)


def test_a_long_message_keeps_its_ends():
    message = json.loads(JSON.format(record(f"start{'x' * 100_000}end")))["message"]
    assert message.startswith("start") and message.endswith("end")
    assert len(message) < MAX_MESSAGE_CHARACTERS + 100


@pytest.mark.parametrize("formatter", [TEXT, JSON], ids=["text", "json"])
def test_an_entry_is_relayed_as_it_is_and_its_gist_is_the_error(formatter):
    lines = formatter.format(record(f"uncaught at {URL}", ValueError("no"))).splitlines()
    assert [formatter.format_relayed("a", line) for line in lines] == lines
    assert gist(lines[-1]) == "ValueError: no"


NOISY_PROCESS = """
import asyncio, threading, warnings
from tessera.servers.child import Child, ChildSpec
from tessera.logs import start_logging
from tessera.settings import Settings

async def run_child():
    child = Child(ChildSpec("child", ["echo", "Segmentation fault"]))
    child.output.release()
    await child.wait()
    child.close()

start_logging(Settings(log_format="json"), "up")
warnings.warn("old")
thread = threading.Thread(target=lambda: [][0])
thread.start()
thread.join()
asyncio.run(run_child())
1 / 0
"""


def test_all_that_a_process_and_its_children_print_is_json():
    result = subprocess.run([sys.executable, "-c", NOISY_PROCESS], cwd=ROOT, capture_output=True, text=True)
    warning, thread, child, crash = map(json.loads, result.stderr.splitlines())
    assert "UserWarning: old" in warning["message"]
    assert "IndexError" in thread["traceback"]
    assert (child["process"], child["message"]) == ("child", "Segmentation fault")
    assert (crash["process"], crash["level"], result.returncode) == ("up", "critical", 1)
    assert crash["traceback"].endswith("ZeroDivisionError: division by zero")
