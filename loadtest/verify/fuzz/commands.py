"""GREED's commands straight into the core, from players who read no more of a frame than its header."""

from loadtest.batches import routed, split_batch
from loadtest.verify.fuzz.case import FuzzCase
from loadtest.verify.fuzz.corpus import Corpus
from loadtest.verify.fuzz.drivers import GreedDriver
from loadtest.verify.fuzz.shard import FuzzedShard
from loadtest.verify.fuzz.stored import play_greed
from protocol.greed import Verb
from protocol.limits import MAX_CLIENT_FRAME_BYTES
from protocol.packing import FrameSplitter, Reader, varint
from protocol.session import ClientFrame, ServerFrame
from protocol.view import read_snapshot_header

LINK = 1
TICKS = 100
UNTOUCHED_SHARE = 0.3
NUMBER_SHARE = 0.05


def _by_verb(packets: list[bytes]) -> list[list[bytes]]:
    """Without their numbers. Picking a verb first keeps moves from crowding out the rest."""
    found: dict[bytes, list[bytes]] = {}
    for kind, payload in FrameSplitter(MAX_CLIENT_FRAME_BYTES).feed(b"".join(packets)):
        if kind == ClientFrame.COMMAND:
            reader = Reader(payload)
            reader.varint()
            command = reader.rest()
            found.setdefault(command[:1], []).append(command)
    for verb in Verb:
        found.setdefault(varint(verb), [varint(verb) + bytes(len(verb.arguments)) + b"text" * verb.has_text])
    return list(found.values())


def commands(corpus: Corpus, case: FuzzCase) -> None:
    shard, random = FuzzedShard(GreedDriver, corpus.greed.zones, case.random), case.random
    game, samples = shard.game, _by_verb(corpus.greed.packets)
    # The last number of each attached account, once its snapshot has told it. An account is its own route.
    numbers: dict[int, int | None] = {}
    clients, shard.clients = shard.clients, 0

    def next_command(account: int, number: int) -> bytes:
        numbers[account] = number + 1
        command, roll = random.choice(random.choice(samples)), random.random()
        if roll < NUMBER_SHARE:
            payload = case.mutate(varint(number + 1) + command)
        else:
            payload = varint(number + 1) + (command if roll < UNTOUCHED_SHARE else case.mutate(command))
        return routed(account, payload)

    for tick in range(1, TICKS):
        batch = b"".join(next_command(account, at) for account, at in numbers.items() if at is not None)
        offenders = [account for account, _ in game.receive(LINK, batch)]
        case.counts["refused"] += len(offenders)
        for account in [each for each in numbers if each in offenders or each not in shard.present]:
            game.detach(account)
            del numbers[account]
        for account in shard.present:
            if account not in numbers and game.attach(account, LINK, account, tick, True):
                numbers[account] = None
        shard.run(1)
        for account, body in split_batch(game.take_frames(LINK)):
            if (frame := Reader(body)).byte() == ServerFrame.SNAPSHOT:
                numbers[account] = read_snapshot_header(frame).last_command
    for account in numbers:
        game.detach(account)
    shard.clients = clients
    play_greed(shard)
