"""A real Prometheus with the shipped rules."""

import json
import math
import re
import shutil
import time
import urllib.error
from urllib.parse import urlencode

import pytest
import yaml

from tests.support.live_world import LIMIT_S, ROOT, RunningCommand, fetch
from tests.support.needs import missing

FILES = ROOT / "deploy/prometheus"


def program(name):
    return shutil.which(name) or missing(f"{name} is not on PATH")


class Prometheus(RunningCommand):
    def __init__(self, folder, *, ops_url=None):
        """The sample settings, but faster. `folder` stands for the repository's root.

        With `ops_url` it finds its targets there, and each alert waits for two scrapes at most.
        """
        config = shutil.copytree(FILES, folder / "deploy/prometheus") / "prometheus.yml"
        config.write_text(config.read_text().replace("scrape_interval: 5s", "scrape_interval: 1s"))
        if ops_url:
            settings = yaml.safe_load(config.read_text())
            settings["global"]["evaluation_interval"] = "1s"
            discovery = [{"url": f"{ops_url}targets", "refresh_interval": "1s"}]
            settings["scrape_configs"] = [{"job_name": "tessera", "http_sd_configs": discovery}]
            config.write_text(yaml.safe_dump(settings))
            alerts = config.with_name("alerts.yml")
            alerts.write_text(re.sub(r"for: \w+", "for: 1s", alerts.read_text()))
        flags = {
            "config.file": config,
            "storage.tsdb.path": folder / "tsdb",
            "web.listen-address": "127.0.0.1:0",
        }
        super().__init__([f"--{k}={v}" for k, v in flags.items()], {}, program=[program("prometheus")])

    def query(self, expression):
        """The labels of each series whose value is a number."""
        address = self.wait_for_output(r'(?s)"Listening on" address=(\S+).*Server is ready')[1]
        try:
            with fetch(f"http://{address}/api/v1/query?{urlencode({'query': expression})}") as response:
                result = json.load(response)["data"]["result"]
        except urllib.error.HTTPError as error:
            pytest.fail(f"{expression}: {error.read().decode()}")
        return [each["metric"] for each in result if math.isfinite(float(each["value"][1]))]

    def wait_for_data(self, expression):
        deadline = time.monotonic() + LIMIT_S
        while not self.query(expression):
            assert time.monotonic() < deadline, f"no data for {expression}"
            time.sleep(0.25)
