"""What an operator might well type either does what they meant, or is refused."""

import logging

import pytest

from loadtest.commands import swarm
from protocol.common.cli import CommandError
from tessera.admin.durations import read_duration
from tessera.logs import start_logging
from tessera.settings import load_settings
from tests.support.live_world import call_tessera, error_line

HOUR, DAY = 3600, 86_400
DURATIONS = {
    **dict.fromkeys(("30m", "30min", "30 Minutes", "30MIN", "0.5h", "1800s"), HOUR // 2),
    **dict.fromkeys(("1h30m", "1H30M", "1h 30min", "1.5 hours", "1 hour and 30 minutes"), 3 * HOUR // 2),
    **dict.fromkeys(("7d", "7D", " 1 week ", "6 days, 24 hrs"), 7 * DAY),
    "1mo": 30 * DAY,
    "2 years": 730 * DAY,
}
# As Kubernetes names them for services called tessera, tessera-gateway, tessera-redis and so on.
SERVICE_LINKS = {
    "TESSERA_PORT": "tcp://10.96.0.7:7777",
    "TESSERA_OPS_PORT": "tcp://10.96.0.8:9090",
    "TESSERA_METRICS_PORT": "tcp://[fd00::8]:9100",
    "TESSERA_REDIS_PORT": "tcp://10.96.0.9:6379",
    "TESSERA_SERVICE_HOST": "10.96.0.7",
    "TESSERA_GATEWAY_SERVICE_HOST": "10.96.0.7",
    "TESSERA_GATEWAY_SERVICE_PORT": "7777",
    "TESSERA_GATEWAY_SERVICE_PORT_WEB_TLS": "7778",
    "TESSERA_PORT_7777_TCP": "tcp://10.96.0.7:7777",
    "TESSERA_REDIS_PORT_6379_TCP_ADDR": "10.96.0.9",
    "TESSERA_REDIS_PORT_6379_TCP_PORT": "6379",
    "TESSERA_REDIS_PORT_6379_TCP_PROTO": "tcp",
}


def test_durations_as_people_write_them():
    assert {text: read_duration(text) for text in DURATIONS} == DURATIONS


@pytest.mark.parametrize("text", ["1M", "6 M", "1y6M"])
def test_a_capital_m_could_be_months_or_minutes(text):
    with pytest.raises(CommandError, match="minutes or months"):
        read_duration(text)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "5",
        "0m",
        "-1h",
        "1h30",
        "1,5h",
        "1,000s",
        "1.000s",
        "1ms",
        "1h1h",
        "6m1d",
        "1:30",
        "36501d",
        "9" * 99,
    ],
)
def test_any_other_duration_is_refused(text):
    with pytest.raises(CommandError, match="no duration"):
        read_duration(text)


@pytest.mark.parametrize(
    ("name", "advice"),
    [
        ("TESSERA_TLS_CERTIFICATE", "TESSERA_TLS_CERT?"),
        ("TESSERA_SSL_CERT", "TESSERA_TLS_CERT?"),
        ("TESSERA_CERTIFICATE_FILE", "TESSERA_TLS_CERT?"),
        ("TESSERA_REDIS_URL", "TESSERA_REDIS?"),
        ("TESSERA_REDIS_PORT", "TESSERA_REDIS?"),
        ("TESSERA_DATA_DIR", "TESSERA_DATA?"),
        ("TESSERA_PROT", "TESSERA_PORT?"),
        ("tessera_port", "TESSERA_PORT?"),
        ("TESSERA_CONFIG", "--config"),
        ("TESSERA_GAME", "--game"),
    ],
)
def test_a_variable_that_looks_like_a_setting_is_refused(name, advice, monkeypatch):
    monkeypatch.setenv(name, "6379")
    with pytest.raises(CommandError) as refusal:
        load_settings(None, {})
    assert name in str(refusal.value) and advice in str(refusal.value)


def test_variables_of_kubernetes_and_the_build_are_no_settings_and_others_are_logged(monkeypatch, caplog):
    defaults = load_settings(None, {})
    for name, value in (SERVICE_LINKS | {"TESSERA_SKIP_CORE": "1", "TESSERA_VERSION": "1"}).items():
        monkeypatch.setenv(name, value)
    assert load_settings(None, {}) == defaults
    for hook in ("sys.excepthook", "sys.unraisablehook", "threading.excepthook", "logging.captureWarnings"):
        monkeypatch.setattr(hook, lambda _: None)
    with caplog.at_level(logging.WARNING):
        start_logging(defaults, "up")
    assert caplog.messages == ["ignoring the variable TESSERA_VERSION, which is no setting"]


def test_a_folder_given_by_flag_is_not_passed_over_for_a_redis_given_elsewhere(redis_server, tmp_path):
    def refusal(*command):
        return error_line(call_tessera(*command, "--data", tmp_path, redis=redis_server.url))

    assert "TESSERA_REDIS" in refusal("restore", "world.backup", "--overwrite")
    assert "holds no world" in refusal("admin", "log")
    (tmp_path / "redis").mkdir()
    assert "TESSERA_REDIS" in refusal("admin", "purge", "--yes")


def test_a_repeated_flag_is_not_dropped(monkeypatch):
    assert "one --item" in error_line(call_tessera("admin", "grant", "Ada", "--item", "a", "--item", "b"))
    runs = []
    monkeypatch.setattr(swarm, "run_swarm", lambda url, flags, **_: runs.append(flags))
    call_tessera("swarm", "--require", "kills", "--require", "trades,deals")
    assert (runs[0]["require"], "mix" in runs[0]) == ("kills,trades,deals", False)


def test_a_map_of_a_running_world_does_not_pretend_to_use_other_content(tmp_path):
    line = error_line(call_tessera("map", tmp_path / "a.png", "--data", tmp_path, "--content", tmp_path))
    assert "--content" in line
