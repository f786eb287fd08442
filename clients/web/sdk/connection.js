// Keeps a session connected over a WebSocket until it ends.

import { KEEPALIVE } from "./session.js";

/** @import { Command, Session } from "./session.js" */

const KEEPALIVE_MS = 10_000;
const SILENCE_MS = 50_000;
const FIRST_RETRY_MS = 200;
const LAST_RETRY_MS = 4000;

export class Connection {
  /** @type {WebSocket | null} */
  #socket = null;
  #session;
  #onLost;
  #retryMs = FIRST_RETRY_MS;
  #retry = 0;
  #receivedAt = 0;
  #sentAt = 0;
  #timer = setInterval(() => this.#check(), KEEPALIVE_MS / 2);

  /** @param {Session} session @param {() => void} [onLost] */
  constructor(session, onLost) {
    this.#session = session;
    this.#onLost = onLost;
    this.#connect();
  }

  /** @param {Command} request */
  send(request) {
    const answer = this.#session.submit(request);
    this.#flush();
    return answer;
  }

  /** @param {Record<string, string | null>} request */
  changeAccount(request) {
    const answer = this.#session.changeAccount(request);
    this.#flush();
    return answer;
  }

  close() {
    clearInterval(this.#timer);
    clearTimeout(this.#retry);
    this.#drop();
  }

  #connect() {
    const socket = new WebSocket(new URL("ws", location.href).href.replace(/^http/, "ws"));
    socket.binaryType = "arraybuffer";
    socket.onopen = () => this.#write(this.#session.hello());
    socket.onmessage = (event) => this.#receive(new Uint8Array(event.data));
    socket.onclose = () => this.#reconnect();
    this.#socket = socket;
    this.#receivedAt = Date.now();
  }

  /** @param {Uint8Array} bytes */
  #receive(bytes) {
    this.#receivedAt = Date.now();
    this.#session.receive(bytes);
    if (this.#session.isAttached) this.#retryMs = FIRST_RETRY_MS;
    // A hidden tab's timers may fire once a minute, so the server's keepalives prompt ours too.
    if (this.#session.hasEnded) this.close();
    else this.#flush();
  }

  #check() {
    if (this.#socket && Date.now() - this.#receivedAt > SILENCE_MS) this.#reconnect();
    else this.#flush();
  }

  #flush() {
    if (this.#socket?.readyState !== WebSocket.OPEN) return;
    const bytes = this.#session.outgoing();
    if (bytes.length) this.#write(bytes);
    else if (Date.now() - this.#sentAt >= KEEPALIVE_MS) this.#write(KEEPALIVE);
  }

  /** @param {number[]} bytes */
  #write(bytes) {
    this.#socket?.send(new Uint8Array(bytes));
    this.#sentAt = Date.now();
  }

  #reconnect() {
    this.#drop();
    this.#retry = setTimeout(() => this.#connect(), this.#retryMs * (0.5 + Math.random() / 2));
    this.#retryMs = Math.min(this.#retryMs * 2, LAST_RETRY_MS);
    this.#onLost?.();
  }

  #drop() {
    if (!this.#socket) return;
    this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
    this.#socket = null;
  }
}
