"""One run of `walk` on a peer, and whether it counts."""

import contextlib
import http.client
import selectors

from loadtest import machine
from loadtest.bench.options import Options, Progress, Results
from loadtest.bench.peers.connections import ColyseusConnection, PeerConnection
from loadtest.bench.peers.programs import Peer, prepare
from loadtest.bench.peers.server import ServerStats, running
from loadtest.bench.peers.walkers import STEP_S, Traffic, Walkers
from loadtest.errors import InvalidRun, LoadError
from loadtest.limits import MIN_TICK_SHARE

TICK_S = 0.1
# Long enough for Node's compiler to settle.
WARM_UP_S = 4.0
LEAST_SHARE = 0.95


def run_peer(peer: Peer, options: Options, progress: Progress) -> Results:
    """Raises LoadError if the run cannot be made, and InvalidRun if the peer did not do the work."""
    players, seconds = options.players, options.seconds
    progress(f"preparing {peer}, which the first time installs or compiles")
    command, cores = prepare(peer), machine.choose_cores()
    progress(f"measuring {peer} with {players:,} players for {seconds} s")
    machine.ensure_capacity(players)
    with contextlib.ExitStack() as held:
        server = held.enter_context(running([*command, str(players)], cores.servers))
        held.enter_context(machine.pinned_to(cores.generator))
        connections = [join(peer, server.port, held) for _ in range(players)]
        walkers = Walkers(connections, held.enter_context(selectors.DefaultSelector()))
        walkers.walk(WARM_UP_S)
        first = server.stats()
        traffic = walkers.walk(seconds)
        last = server.stats()
        pinned = machine.are_pinned([server.pid], cores.servers)
    check_work(players, seconds, traffic, first, last)
    window_s, ticks = last.at_s - first.at_s, last.ticks - first.ticks
    player_s = players * window_s
    return {
        "players": players,
        "seconds": window_s,
        "peer": peer,
        "cpu_us_per_player_s": (last.cpu_s - first.cpu_s) / player_s * 1e6,
        "payload_bytes_per_player_s": traffic.payload_bytes / player_s,
        "packets_per_player_s": traffic.updates / player_s,
        "moves_per_player_s": (last.moves - first.moves) / player_s,
        "ticks_per_s": ticks / window_s,
        "held_rate": ticks + 1 >= MIN_TICK_SHARE * window_s / TICK_S,
        "disconnects": walkers.disconnects,
        "pinned": pinned,
    }


def check_work(players: int, seconds: float, traffic: Traffic, first: ServerStats, last: ServerStats) -> None:
    due, taken = players * seconds / STEP_S, last.moves - first.moves
    if traffic.moves < LEAST_SHARE * due:
        raise InvalidRun(f"the load sent only {traffic.moves} of {due:.0f} moves")
    # The moves of the window's last tick are still waiting, and a few players' phases may bunch there.
    if taken < LEAST_SHARE * traffic.moves - players * TICK_S / STEP_S - 1:
        raise InvalidRun(f"the peer took only {taken} of the {traffic.moves} moves that were sent")
    # A lone walker who only bumps into the edge has nothing to hear.
    if players - traffic.unanswered < LEAST_SHARE * players:
        raise InvalidRun(f"{traffic.unanswered} of {players} players got no update")


def join(peer: Peer, port: int, held: contextlib.ExitStack) -> PeerConnection:
    try:
        connection = PeerConnection(port) if peer == "floor" else ColyseusConnection(port)
        held.enter_context(connection.socket)
        connection.join()
    except (OSError, http.client.HTTPException) as error:
        raise LoadError(f"a player could not join {peer}: {error}") from error
    return connection
