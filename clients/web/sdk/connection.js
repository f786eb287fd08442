// Keeps a session connected over a WebSocket until it ends.

import { frame } from "./bytes.js";
import { ClientFrame, HANDSHAKE_TIMEOUT_MS, SILENCE_TIMEOUT_MS } from "./vocabulary.js";

/** @import { Session } from "./session.js" */

/**
 * @typedef {object} ConnectionOptions
 * @property {new (url: string) => any} [WebSocket] in place of the global one
 * @property {() => boolean} [isPrivate] whether a password may be sent, if the address does not tell
 */

const KEEPALIVE = Uint8Array.from(frame(ClientFrame.KEEPALIVE));
const KEEPALIVE_MS = 10_000;
// A result takes a few ticks. Without a byte for this long, the device has probably changed its network.
const ANSWER_MS = 5000;
// That patience doubles each time it runs out, and is back to normal after this long without a late result.
const CALM_MS = 60_000;
const MISSED_KEEPALIVE_MS = 20_000;
const FIRST_RETRY_MS = 200;
const LAST_RETRY_MS = 4000;
const CHECK_MS = 2000;
const JOIN_MS = 60_000;
// A timer that is set for longer fires at once.
const MAX_TIMER_MS = 2 ** 31 - 1;
const OPEN = 1;
const PRIVATE_HOST =
  /^(localhost|((10|127)\.\d+|192\.168|169\.254|172\.(1[6-9]|2\d|3[01]))\.\d+\.\d+|\[(::1|(f[cd]\w\w|fe[89ab]\w):.*)\])$/;

/** From a world's web address, with any of ws, wss, http and https. @param {string | URL} address */
export function socketUrl(address) {
  if (!/^(ws|http)s?:\/\//i.test(String(address))) {
    throw new TypeError(`an address starts with http://, https://, ws:// or wss://, unlike "${address}"`);
  }
  const url = new URL(address);
  const folder = url.pathname.replace(/\/(ws)?$/, "");
  return new URL(`${url.protocol.replace("http", "ws")}//${url.host}${folder}/ws`);
}

export class Connection {
  /** Whether a socket has ever opened, so that the world may have heard the login. */
  hasOpened = false;
  /** Why a socket last failed. Only Node tells. */
  fault = "";
  /** @type {WebSocket | null} */
  #socket = null;
  #url;
  #session;
  #options;
  #retryMs = FIRST_RETRY_MS;
  #answerMs = ANSWER_MS;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #retry;
  #connectedAt = 0;
  #lateAt = 0;
  #receivedAt = 0;
  #sentAt = 0;
  /** Since when the server has owed a result and sent nothing. */
  #waitedFrom = Number.POSITIVE_INFINITY;
  #timer = setInterval(() => this.#check(), CHECK_MS);

  /** @param {string | URL} address @param {Session<any>} session @param {ConnectionOptions} options */
  constructor(address, session, options = {}) {
    this.#session = session;
    this.#options = options;
    session.on("outgoing", () => this.#flush());
    session.on("end", () => this.#stop());
    try {
      this.#url = socketUrl(address);
      if (session.ended) this.#stop();
      else this.#connect();
    } catch (error) {
      this.#stop();
      throw error;
    }
  }

  /** Call it when the device wakes. It replaces a connection that has missed a keepalive of the server's. */
  wake() {
    if (!this.#socket || Date.now() - this.#receivedAt > MISSED_KEEPALIVE_MS) this.renew();
  }

  /** Replace the connection now, as when the network has changed. Nothing is lost. */
  renew() {
    if (this.#session.ended) return;
    this.#drop();
    this.#session.connectionLost();
    if (!this.#session.ended) this.#connect();
  }

  #connect() {
    /** @type {WebSocket} */
    const socket = new (this.#options.WebSocket ?? WebSocket)(this.#url.href);
    socket.binaryType = "arraybuffer";
    socket.onopen = () => {
      this.hasOpened = true;
      const isKnownPrivate = this.#url.protocol === "wss:" || PRIVATE_HOST.test(this.#url.hostname);
      this.#session.connectionMade({ isPrivate: isKnownPrivate || Boolean(this.#options.isPrivate?.()) });
      this.#flush();
    };
    socket.onmessage = (event) => this.#receive(new Uint8Array(event.data));
    socket.onclose = () => this.#reconnect();
    // A close follows. Node's `ws` would throw an error that nobody listens for.
    socket.onerror = (event) => {
      this.fault = /** @type {ErrorEvent} */ (event).message ?? "";
    };
    this.#socket = socket;
    this.#connectedAt = this.#receivedAt = Date.now();
  }

  /** @param {Uint8Array} bytes */
  #receive(bytes) {
    this.#receivedAt = Date.now();
    this.#waitedFrom = Number.POSITIVE_INFINITY;
    this.#session.receive(bytes);
    // A hidden tab's timers may fire once a minute, so the server's keepalives prompt ours too.
    this.#flush();
  }

  #check() {
    if (!this.#socket) return;
    const now = Date.now();
    const patienceMs = this.#socket.readyState === OPEN ? SILENCE_TIMEOUT_MS : HANDSHAKE_TIMEOUT_MS;
    // Not at the snapshot, or a gateway that drops each login would be dialled at the quickest rate for ever.
    if (this.#session.isAttached && now - this.#connectedAt > LAST_RETRY_MS) this.#retryMs = FIRST_RETRY_MS;
    if (now - this.#waitedFrom > ANSWER_MS) this.#lateAt = now;
    else if (now - this.#lateAt > CALM_MS) this.#answerMs = ANSWER_MS;
    const isUnanswered = now - this.#waitedFrom > this.#answerMs;
    // Or a world that is only slow would have its players reconnect again and again.
    if (isUnanswered) this.#answerMs *= 2;
    if (isUnanswered || now - this.#receivedAt > patienceMs) this.#reconnect();
    else this.#flush();
  }

  #flush() {
    if (this.#socket?.readyState !== OPEN) return;
    const [bytes, now] = [this.#session.dataToSend(), Date.now()];
    if (this.#session.isWaiting) this.#waitedFrom = Math.min(this.#waitedFrom, now);
    if (!bytes.length && now - this.#sentAt < KEEPALIVE_MS) return;
    this.#socket.send(bytes.length ? bytes : KEEPALIVE);
    this.#sentAt = now;
  }

  #reconnect() {
    this.#drop();
    this.#retry = setTimeout(() => this.#connect(), this.#retryMs * (0.5 + Math.random() / 2));
    this.#retryMs = Math.min(this.#retryMs * 2, LAST_RETRY_MS);
    this.#session.connectionLost();
  }

  #stop() {
    clearInterval(this.#timer);
    this.#drop();
  }

  #drop() {
    clearTimeout(this.#retry);
    this.#waitedFrom = Number.POSITIVE_INFINITY;
    if (!this.#socket) return;
    this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
    // The `close` of Node's `ws` would keep the program alive for half a minute if the line is dead.
    if ("terminate" in this.#socket) /** @type {() => void} */ (this.#socket.terminate)();
    else this.#socket.close();
    this.#socket = null;
  }
}

/** @typedef {ConnectionOptions & {timeoutMs?: number}} JoinOptions */

/**
 * Connect a session, and return it once it is in the world. From then on it reconnects by itself.
 * @template {Session<any>} S @param {string | URL} address @param {S} session @param {JoinOptions} options
 */
export async function join(address, session, { timeoutMs = JOIN_MS, ...options } = {}) {
  // Node has a WebSocket of its own from release 22.
  const library = "ws";
  const Socket = options.WebSocket ?? globalThis.WebSocket ?? (await import(library)).default;
  const connection = new Connection(address, session, { ...options, WebSocket: Socket });
  const timer = setTimeout(
    () => session.close("timed_out", `not in the world after ${timeoutMs} ms. ${session.pause ?? ""}`.trim()),
    Math.min(timeoutMs, MAX_TIMER_MS),
  );
  // A sign-up that went unanswered is repeated, since it may have made the account.
  const stop = session.on("lost", () => {
    if (connection.hasOpened) return;
    const [url, fault] = [socketUrl(address), connection.fault || "no answer"];
    session.close("unreachable", `cannot reach a world at ${url} (${fault}); is that its web port?`);
  });
  try {
    await session.until(() => true);
    return session;
  } finally {
    clearTimeout(timer);
    stop();
  }
}
