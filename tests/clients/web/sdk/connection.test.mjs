// A connection, on fake sockets and a fake clock. test_connection.py runs this.

import assert from "node:assert/strict";
import { afterEach, beforeEach, mock, test } from "node:test";
import { frame, packMap } from "../../../../clients/web/sdk/bytes.js";
import { Connection, join, Session } from "../../../../clients/web/sdk/index.js";
import { ClientFrame, Op, ServerFrame } from "../../../../clients/web/sdk/vocabulary.js";

const HOME = "http://127.0.0.1:7778";
const PASSWORD = "correct horse";
const mapFrame = (type, map) => frame(type, packMap(map));
const WELCOME = mapFrame(ServerFrame.WELCOME, { account: 1, name: "Ada", login: 1, token: "k" });
const CATALOG = mapFrame(ServerFrame.CATALOG, { queued_commands: 8 });
const KEEPALIVE = frame(ServerFrame.KEEPALIVE);
const PAUSED = mapFrame(ServerFrame.STATUS, { paused: true, message: "Wait" });

let sockets;

class FakeSocket {
  readyState = 0;
  sent = [];

  constructor(url) {
    this.url = url;
    sockets.push(this);
  }

  send(bytes) {
    this.sent.push(...bytes);
  }

  close() {
    this.readyState = 3;
  }

  open() {
    this.readyState = 1;
    this.onopen();
    return this;
  }

  say(...frames) {
    this.onmessage?.({ data: Uint8Array.from(frames.flat()).buffer });
  }

  attach(last = 0) {
    this.open().say(WELCOME, CATALOG, frame(ServerFrame.SNAPSHOT, [1, last, 0]));
  }

  fail() {
    this.close();
    this.onclose();
  }
}

beforeEach(() => {
  sockets = [];
  mock.timers.enable({ apis: ["setTimeout", "setInterval", "Date"], now: 1e12 });
});
afterEach(() => mock.timers.reset());

const newest = () => sockets.at(-1);

/** Calls `world` with the newest socket and the time, ten times a second. */
function pass(seconds, world = () => {}) {
  for (let tenths = 1; tenths <= seconds * 10; tenths++) {
    mock.timers.tick(100);
    world(newest(), tenths / 10);
  }
}

function dial(address = HOME, login = {}, options = {}) {
  const session = new Session("any", { name: "Ada", ...login });
  return { session, connection: new Connection(address, session, { WebSocket: FakeSocket, ...options }) };
}

function attached() {
  const dialled = dial();
  newest().attach();
  return dialled;
}

function joining(options = {}) {
  return join(HOME, new Session("any", { name: "Ada" }), { WebSocket: FakeSocket, ...options });
}

const hasLeaked = () => Buffer.from(newest().sent).includes(PASSWORD);
const PRIVATE = "localhost 127.0.0.1 10.1.2.3 172.31.0.1 192.168.0.2 169.254.0.1 [::1] [fd00::1] [fe80::1]";
const PUBLIC =
  "example.com 192.0.2.1 172.32.0.1 10.0.0.1.example.com localhost.example.com 127.0.0.1@example.com " +
  "[2001:db8::1] [fd:a::1] [fe8::1]";

test("a password goes to a private address, or over TLS", () => {
  for (const address of [...PRIVATE.split(" ").map((host) => `ws://${host}`), "https://example.com"]) {
    dial(address, { password: PASSWORD });
    newest().open();
    assert.ok(hasLeaked(), address);
  }
  dial("http://example.com", { password: PASSWORD }, { isPrivate: () => true });
  newest().open();
  assert.ok(hasLeaked());
});

test("no password goes in the clear to a public address", async () => {
  for (const host of PUBLIC.split(" ")) {
    const refused = dial(`http://${host}`, { password: PASSWORD }).session;
    assert.deepEqual(newest().open().sent, [], host);
    assert.deepEqual([refused.ended.name, refused.ended.code], ["LoginRefused", "needs_tls"]);

    const { session } = dial(`http://${host}`);
    newest().attach();
    await assert.rejects(session.setPassword(PASSWORD, PASSWORD), { code: "needs_tls" });
    assert.ok(!hasLeaked() && session.isAttached, host);
  }
});

test("any form of a web address leads to its socket", () => {
  for (const address of [
    "http://a.test:1",
    "ws://a.test:1/ws",
    "https://a.test/games/",
    "wss://a.test/games?x#y",
  ]) {
    dial(address);
  }
  const [plain, proxied] = ["ws://a.test:1/ws", "wss://a.test/games/ws"];
  assert.deepEqual(
    sockets.map(({ url }) => url),
    [plain, plain, proxied, proxied],
  );
  for (const address of ["127.0.0.1:7778", "localhost:7778", "tcp://127.0.0.1:7777"]) {
    assert.throws(() => dial(address), /an address starts with http/);
  }
});

test("an idle line has keepalives, and is replaced once the server's have stopped", () => {
  attached();
  newest().sent = [];
  pass(120, (socket, now) => now % 15 || socket.say(KEEPALIVE));
  assert.deepEqual(newest().sent, Array(12).fill([0x01, 0x03]).flat());
  pass(49);
  assert.equal(sockets.length, 1);
  pass(5);
  assert.deepEqual([sockets.length, sockets[0].readyState], [2, 3]);
});

test("a socket that never opens is replaced", () => {
  dial();
  pass(13);
  assert.equal(sockets.length, 2);
});

test("a line that owes a result is replaced within seconds, and the command is sent again", () => {
  attached().session.submit(2, []);
  pass(4);
  assert.equal(sockets.length, 1);
  pass(4);
  newest().attach();
  assert.deepEqual([sockets.length, newest().sent.slice(-4)], [2, frame(ClientFrame.COMMAND, [1, 2])]);
});

test("a pause is waited out", () => {
  attached().session.submit(2, []);
  newest().say(PAUSED);
  pass(600, (socket, now) => now % 15 || socket.say(KEEPALIVE));
  assert.equal(sockets.length, 1);
});

for (const delay of [8, 17, 40]) {
  test(`a world that takes ${delay} s for each result costs a few reconnections, and then none`, () => {
    const { session } = attached();
    let done = 0;
    session.submit(2, []);
    const slowWorld = (socket, now) => {
      if (!socket.readyState) socket.attach(done);
      if (now % 15 === 0) socket.say(KEEPALIVE);
      if (now % delay || !session.isAttached) return;
      socket.say(frame(ServerFrame.VIEW, [Op.RESULT, ++done, 1]));
      session.submit(2, []);
    };
    pass(600, slowWorld);
    assert.ok(done > 10 && !session.ended);
    assert.ok(sockets.length <= 3, `${sockets.length} connections`);

    // Once the world has been quick for a while, a dead line is found as soon as at first.
    newest().say(frame(ServerFrame.VIEW, [Op.RESULT, ++done, 1]));
    pass(70, (socket, now) => now % 15 || socket.say(KEEPALIVE));
    const before = sockets.length;
    session.submit(2, []);
    pass(8);
    assert.equal(sockets.length, before + 1);
  });
}

test("it backs off from a gateway that is down, or that drops each login", () => {
  for (const meet of [() => {}, (socket) => socket.attach()]) {
    sockets = [];
    const { session } = dial();
    pass(60, (socket) => {
      if (socket.readyState) return;
      meet(socket);
      socket.fail();
    });
    assert.ok(sockets.length > 10 && sockets.length < 40, `${sockets.length} connections`);
    session.close();
  }
});

test("waking replaces only a line that has missed a keepalive", () => {
  const { connection } = attached();
  connection.wake();
  pass(21);
  assert.equal(sockets.length, 1);
  connection.wake();
  assert.equal(sockets.length, 2);
});

test("quitting ends the session within seconds, even in a pause, and nothing is dialled afterwards", async () => {
  const { session, connection } = attached();
  newest().say(PAUSED);
  const quitting = session.quit();
  pass(8);
  assert.equal(session.ended?.code, "closed");
  await quitting;
  connection.renew();
  new Connection(HOME, session, { WebSocket: FakeSocket });
  pass(120);
  assert.deepEqual([sockets.length, newest().readyState], [1, 3]);
});

test("joining fails at once where no socket opens", async () => {
  const joined = joining();
  newest().fail();
  await assert.rejects(joined, { name: "Disconnected", code: "unreachable", message: /127.0.0.1:7778/ });
});

test("joining repeats a sign-up whose answer is lost", async () => {
  const joined = joining({ timeoutMs: Number.POSITIVE_INFINITY });
  newest().open().fail();
  pass(1);
  newest().attach();
  assert.equal((await joined).token, "k");
  assert.deepEqual(sockets[1].sent, sockets[0].sent);
});

test("joining says why it has timed out", async () => {
  const joined = joining({ timeoutMs: 3000 });
  newest().open().say(PAUSED);
  pass(3);
  await assert.rejects(joined, { code: "timed_out", message: "not in the world after 3000 ms. Wait" });
});
