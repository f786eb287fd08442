"""The servers that Tessera is measured against on `walk`: Colyseus in two styles, and a floor in C."""

from loadtest.bench.peers.measuring import PeerFigures, measure
from loadtest.bench.peers.programs import Peer, prepare

PEERS: tuple[Peer, ...] = ("stateview", "handpacked", "floor")

__all__ = ["PEERS", "Peer", "PeerFigures", "measure", "prepare"]
