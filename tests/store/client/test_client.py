import gc
import weakref
from types import SimpleNamespace

from store.client.client import StoreClient
from store.client.requests import request


def test_a_finished_request_is_freed_without_the_collector():
    waiting, results = [], []
    store = StoreClient(SimpleNamespace(send=lambda _, on_reply: waiting.append(on_reply)), clock=None)
    sent = request("poll", int)
    left = weakref.ref(sent)
    gc.disable()
    try:
        store.call(sent, results.append)
        del sent
        waiting.pop()([b"ok", b"7"])
        assert (results, left()) == ([7], None)
    finally:
        gc.enable()
