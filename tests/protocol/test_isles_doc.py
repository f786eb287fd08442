"""docs/isles-protocol.md against the messages."""

from protocol import isles
from protocol.rooms import FromClient, FromServer
from tests.support.live_world import ROOT
from tests.support.typescript import keys_of, types_in

DOC = (ROOT / "docs" / "isles-protocol.md").read_text("utf-8")


def models(base):
    return [model for model in base.__subclasses__() if model.__module__.startswith("protocol.")]


def test_the_types_are_those_that_the_server_sends():
    sent = [*models(FromServer), isles.Settings, isles.Order]
    assert types_in(DOC) == {model.__name__: keys_of(model) for model in sent}


def test_every_request_and_outcome_is_documented():
    requests = [model.model_fields for model in models(FromClient) if "do" in model.model_fields]
    assert requests
    for fields in requests:
        (row,) = (line for line in DOC.splitlines() if line.startswith(f"| `{fields['do'].default}` |"))
        for key in fields.keys() - {"do"}:
            assert (f"`{key}`" in row, f"[`{key}`]" not in row) == (True, fields[key].is_required()), row
    assert [outcome for outcome in isles.Outcome if f"| {outcome.value} |" not in DOC] == []
