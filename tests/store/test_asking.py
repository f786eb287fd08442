import gc
import weakref
from types import SimpleNamespace

from store.client.client import StoreClient
from store.client.requests import request


def test_an_answered_request_is_freed_without_the_collector():
    waiting, answers = [], []
    store = StoreClient(SimpleNamespace(send=lambda _, on_reply: waiting.append(on_reply)), clock=None)
    asked = request("poll", int)
    left = weakref.ref(asked)
    gc.disable()
    try:
        store.call(asked, answers.append)
        del asked
        waiting.pop()([b"ok", b"7"])
        assert (answers, left()) == ([7], None)
    finally:
        gc.enable()
