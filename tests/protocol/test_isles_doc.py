"""docs/isles-protocol.md against the messages."""

from typing import Literal, get_args, get_origin

from protocol import isles
from protocol.rooms import FromClient, FromServer
from tests.support.live_world import ROOT


def words_in(annotation):
    parts = get_args(annotation)
    return parts if get_origin(annotation) is Literal else [word for part in parts for word in words_in(part)]


def test_every_key_word_and_outcome_is_documented():
    doc = (ROOT / "docs" / "isles-protocol.md").read_text("utf-8")
    models = [*FromClient.__subclasses__(), *FromServer.__subclasses__()]
    models = [model for model in models if model.__module__.startswith("protocol.")]
    words = {key for model in models for key in model.model_fields}
    # The guide has the choices of the settings.
    fields = [
        field for model in models if model is not isles.Settings for field in model.model_fields.values()
    ]
    words |= {word for field in fields for word in words_in(field.annotation)}
    assert {"do", "harvest", "win_percent", "ruins"} <= words
    assert [word for word in words if f"`{word}`" not in doc] == []
    assert [outcome for outcome in isles.Outcome if f"| {outcome.value} |" not in doc] == []
