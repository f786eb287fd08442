"""The client's modules by themselves in a browser, against bytes from the server's own codecs."""

import re
from pathlib import Path

import msgpack
import pytest

import clients.web
from protocol import isles
from protocol.isles.limits import MAX_CHAT_CHARACTERS
from protocol.packing import FrameSplitter, Reader, frame, varint
from protocol.rooms import FromServer
from protocol.session import AccountReply, AccountRequest, ServerFrame
from shard.games.isles.content import catalog_of, load_content

WEB = Path(clients.web.__file__).parent
SITE = "http://127.0.0.1/"
START_SESSION = """async () => {
    const { Session } = await import("/sdk/session.js");
    window.heard = [];
    window.answers = [];
    const listener = new Proxy({}, { get: (_, name) => (...values) => heard.push([name, ...values]) });
    window.session = new Session("isles", { name: "Ada" }, listener);
}"""


@pytest.fixture(scope="module")
def page(browser):
    """A blank page that can import the modules, which come from disk."""

    def serve(route):
        if path := route.request.url.removeprefix(SITE):
            route.fulfill(path=WEB / path)
        else:
            route.fulfill(body="", content_type="text/html")

    page = browser.new_page()
    page.route("**/*", serve)
    page.goto(SITE)
    return page


def snapshot(last, outcomes=()):
    return frame(ServerFrame.SNAPSHOT, varint(1) + varint(last) + varint(int.from_bytes(bytes(outcomes))))


class Session:
    def __init__(self, page):
        self._page = page
        page.evaluate(START_SESSION)
        self.receive(frame(ServerFrame.CATALOG, msgpack.packb({"queued_commands": 6})))

    def receive(self, data):
        self._page.evaluate(
            "bytes => bytes.forEach(byte => session.receive(Uint8Array.of(byte)))", list(data)
        )

    def say(self, *texts):
        self._page.evaluate(
            "texts => texts.forEach(text => session.submit({do: 'say', text}).then(ok => answers.push(ok)))",
            list(texts),
        )

    def sent(self):
        """The number and text of each command that goes out now."""
        commands = []
        for _, payload in FrameSplitter(1024).feed(bytes(self._page.evaluate("session.outgoing()"))):
            reader = Reader(payload)
            number = reader.varint()
            assert reader.varint() == isles.REQUEST
            commands.append((number, isles.decode_request(reader.rest()).text))
        return commands

    @property
    def answers(self):
        return self._page.evaluate("answers")

    @property
    def last_heard(self):
        return self._page.evaluate("heard.at(-1)")


def test_commands_wait_for_a_snapshot_and_keep_within_the_window(page):
    session = Session(page)
    session.say(*"abcdefg")
    assert session.sent() == []
    session.receive(snapshot(300))
    assert session.sent() == list(enumerate("abcdef", 301))
    session.receive(frame(ServerFrame.VIEW, b"\x84" + varint(301) + bytes([isles.Outcome.LATE])))
    assert (session.answers, session.sent()) == ([False], [(307, "g")])


def test_a_snapshot_settles_what_was_done_and_the_rest_is_sent_again(page):
    session = Session(page)
    session.receive(snapshot(10))
    session.say("a", "b", "c", "😀" * MAX_CHAT_CHARACTERS)
    last = session.sent()[-1]
    session.receive(snapshot(13, [68, 68, 68, 68, 68, 32, 65, 32]))
    assert (session.answers, session.sent()) == ([True, False, True], [last])


def test_a_command_that_passed_a_snapshot_is_settled_before_it_is_sent_again(page):
    session = Session(page)
    session.receive(snapshot(10))
    session.say("a", "b")
    assert len(session.sent()) == 2
    result = frame(ServerFrame.VIEW, b"\x84" + varint(11) + bytes([isles.Outcome.DONE]))
    session.receive(snapshot(10) + result + snapshot(12, [isles.Outcome.DONE] * 2))
    assert (session.answers, session.sent()) == ([True, True], [])


def test_commands_are_dropped_after_a_rollback(page):
    session = Session(page)
    session.receive(snapshot(10))
    session.say("lost")
    assert session.sent() == [(11, "lost")]
    session.receive(snapshot(4))
    session.say("new")
    assert (session.answers, session.sent()) == ([False], [(5, "new")])


def test_notices_of_every_shape_are_read_and_unknown_frames_skipped(page):
    session = Session(page)
    numbers = [0, 127, 128, 256, 70_000, 2**40, -1, -33, -200, -70_000, 1.5]
    notice = {"type": "new", "numbers": numbers, "long": [None] * 20, "texts": ["", "é" * 40, "x" * 300]}
    notice["wide"] = {str(key): key % 2 == 0 for key in range(20)}
    packed = msgpack.packb(notice)
    session.receive(frame(99, b"?") + frame(ServerFrame.VIEW, b"\x87" + varint(len(packed)) + packed))
    assert session.last_heard == ["onNotices", [notice], False]


def test_account_requests_go_one_at_a_time_and_one_that_is_cut_off_is_repeated(page):
    session = Session(page)
    session.receive(snapshot(0))
    page.evaluate("""() => ["first", "€".repeat(400), "second"].forEach(password => session
        .changeAccount({ action: "set_password", password }).then(failure => answers.push(failure?.code)))""")

    def passwords_sent():
        frames = FrameSplitter(1024).feed(bytes(page.evaluate("session.outgoing()")))
        return [AccountRequest.decode(payload).password for _, payload in frames]

    assert (passwords_sent(), passwords_sent()) == (["first"], [])
    page.evaluate("session.hello()")
    session.receive(snapshot(0))
    assert passwords_sent() == ["first"]
    session.receive(AccountReply(1, "rate_limited").encode())
    assert passwords_sent() == ["second"]
    session.receive(AccountReply(3, "rate_limited").encode())
    assert session.answers == ["unfit_password", "cut_off", "rate_limited"]


@pytest.mark.parametrize(
    ("code", "is_final"), [("stopping", False), ("full", True), ("kicked", True), ("new", True)]
)
def test_only_some_errors_end_a_login(page, code, is_final):
    session = Session(page)
    session.receive(frame(ServerFrame.ERROR, msgpack.packb({"code": code, "message": "Why"})))
    assert (session.last_heard == ["onEnd", code, "Why"]) == is_final


def test_an_unknown_operation_ends_a_login(page):
    session = Session(page)
    session.receive(frame(ServerFrame.VIEW, b"\x99"))
    assert session.last_heard[:2] == ["onEnd", "malformed"]


def test_tiles_are_seen_to_sink_and_fall_and_then_settle(page):
    pictures = page.evaluate("""async () => {
        const { MapView } = await import("/isles/map/view.js");
        const lands = (...heights) => ({
            regions: [{
                id: 0, isle: 0, q: 0, r: 0, in_sight: true, land: "grass", node: "tomb", race: null,
                owner: null, level: 1, tiles: heights.map((height, r) => ({ q: 1 - r, r, height })),
            }],
            frontier: [], bridges: [], is_winter: false,
        });
        let next, now = performance.now();
        window.requestAnimationFrame = (draw) => { next = draw; return 1; };
        const film = (...boards) => {
            const view = new MapView();
            Object.assign(view.camera, { x: 150, y: 60, width: 300, height: 150 });
            boards.forEach((board) => view.show(board));
            const frames = [];
            for (let count = 0; count < 30; count++) {
                next(now += 100);
                if (count === 8 || count === 29) frames.push(view.canvas.toDataURL());
            }
            return frames;
        };
        return [film(lands(3, 1), lands(2)), film(lands(2))];
    }""")
    (sinking, settled), (unmoved, later) = pictures
    assert sinking != unmoved
    assert settled == later


def test_only_enemies_at_my_castles_or_bound_for_them_are_invaders(page):
    board = {
        "seat": 0,
        "regions": [{"id": 0, "owner": 0}, {"id": 1, "owner": None}],
        "armies": [
            {"id": "marching in", "owner": 1, "at": 1, "to": 0},
            {"id": "risen", "owner": None, "at": 0, "to": None},
            {"id": "leaving", "owner": 1, "at": 0, "to": 1},
            {"id": "next door", "owner": 1, "at": 1, "to": None},
            {"id": "mine", "owner": 0, "at": 1, "to": 0},
        ],
    }
    script = """async (board) => {
        (await import("/isles/state.js")).state.board = board;
        return (await import("/isles/match/lookups.js")).invaders(board).map((army) => army.id);
    }"""
    assert page.evaluate(script, board) == ["marching in", "risen"]


@pytest.mark.parametrize(
    ("folder", "allowed"),
    [("sdk", {"sdk"}), ("common", {"sdk", "common"}), ("isles", {"sdk", "common", "isles"})],
)
def test_imports_go_from_a_game_through_common_to_the_sdk(folder, allowed):
    imported = {
        (path.parent / target).resolve().relative_to(WEB.resolve()).parts[0]
        for path in (WEB / folder).rglob("*.js")
        for target in re.findall(r'(?:from |import ?\(?)"([^"]+)"', path.read_text())
    }
    assert imported == allowed


def test_every_race_has_an_emblem_of_its_own():
    drawn = re.findall(r"^  (\w+):", (WEB / "isles/ui/emblems.js").read_text(), re.MULTILINE)
    assert {race.key for race in catalog_of(load_content()).races} <= set(drawn)


def test_the_types_and_default_settings_match_the_protocol(page):
    interfaces = re.findall(r"interface (\w+) \{(.*?)\n\}", (WEB / "isles.d.ts").read_text(), re.DOTALL)
    typed = {name: set(re.findall(r"^  (\w+):", body, re.MULTILINE)) for name, body in interfaces}
    sent = [each for each in FromServer.__subclasses__() if each.__module__.startswith("protocol.")]
    models = [isles.Settings, isles.Order, *sent]
    assert typed == {model.__name__: set(model.model_fields) for model in models}
    form = page.evaluate("""async () => {
        const { settings, basic, more } = (await import("/isles/pages/settings.js")).settingsForm();
        return [settings, [...basic, ...more].map((field) => field.control.name).sort()];
    }""")
    assert form == [isles.Settings().model_dump(), sorted(isles.Settings.model_fields)]
