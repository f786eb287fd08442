"""`tessera admin`: what an operator can do in a running world."""

from tessera.admin.players import teleport

__all__ = ["teleport"]
