"""The servers that Tessera is measured against on `walk`: Colyseus in two styles, and a floor in C."""

from loadtest.bench.peers.programs import Peer, prepare
from loadtest.bench.peers.run import PeerResults, measure

PEERS: tuple[Peer, ...] = ("stateview", "handpacked", "floor")

__all__ = ["PEERS", "Peer", "PeerResults", "measure", "prepare"]
