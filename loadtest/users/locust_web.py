"""What Tessera adds to locust's web page: a tab of play counts, and its own report."""

import json
from collections.abc import Callable

from flask import Response, request
from locust.web import WebUI


def extend_page(web_ui: WebUI, play: Callable[[], dict[str, object]], report: Callable[[], str]) -> None:
    columns = [{"key": "what", "title": "What"}, {"key": "count", "title": "Count"}]
    web_ui.template_args["extended_tabs"] = [{"key": "play", "title": "Play"}]
    web_ui.template_args["extended_tables"] = [{"key": "play", "structure": columns}]

    def amend(response: Response) -> Response:
        """After locust's own handler, which checks the login if there is one."""
        if request.path.endswith("/stats/requests") and response.is_json:
            rows = [{"what": what, "count": count} for what, count in play().items()]
            extra = {"extended_stats": [{"key": "play", "data": rows}]}
            response.set_data(json.dumps(response.get_json() | extra))
        elif request.path.endswith("/stats/report") and response.status_code == 200:
            response.set_data(report())
        return response

    assert web_ui.app is not None
    web_ui.app.after_request(amend)
