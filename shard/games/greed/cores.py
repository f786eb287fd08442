"""Hands the core its content and its vocabulary, neither of which it may import."""

from core_ext.greed.core import GreedCore
from protocol import greed
from shard.games.greed.content import Content


def new_core(size: int, seed: int, tick_ms: int, content: Content) -> GreedCore:
    return GreedCore(size, seed, tick_ms, content, greed)
