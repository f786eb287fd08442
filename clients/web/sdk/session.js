// One login, without I/O: bytes go in and bytes come out.
//
// Its owner connects, calls `connectionMade`, passes on what it reads, and sends what `dataToSend` returns.
// When the connection drops it connects again, unless the session has `ended`. The session then resumes the
// same login, and resends what the server has not applied.

import { AccountQueue, makeToken, NEEDS_TLS } from "./account.js";
import { FrameSplitter, frame, packMap, unpackMap, varint } from "./bytes.js";
import { CommandQueue } from "./commands.js";
import { Disconnected, LoginRefused, OutcomeUnknown, ProtocolError, Refused } from "./errors.js";
import { readOperations } from "./operations.js";
import { read } from "./shapes.js";
import {
  ClientFrame,
  FIRST_REFUSAL,
  MAX_CLIENT_FRAME_BYTES,
  ServerFrame,
  SHAPES,
  TRANSIENT_ERRORS,
  VERSION,
} from "./vocabulary.js";

/** @import { AccountRequest } from "./account.js" */
/** @import { Reader } from "./bytes.js" */
/** @import { Operation } from "./operations.js" */

/**
 * @typedef {object} Login
 * @property {string} [name] joins as a new guest, or with `password` logs in
 * @property {string} [password]
 * @property {string | null} [token] comes back to an account
 * @property {string} [newToken] the token to issue for `name`, from `makeToken`
 * @property {string} [signOut] in place of a login: revokes this token
 * @property {string} [tag]
 * @property {"paced" | "strict"} [delivery]
 *
 * @typedef {object} SessionEvents
 * @property {{isFirst: boolean}} welcome
 * @property {{isSnapshot: boolean}} update the view has changed
 * @property {null} status `isAttached` or `pause` may have changed
 * @property {{message: string, closes_in_s: number | null}} countdown
 * @property {null} lost the connection has dropped, or could not be made
 * @property {null} outgoing `dataToSend` may have more
 * @property {Disconnected} end
 */

const MAGIC = [...new TextEncoder().encode("TSRA"), ...varint(VERSION)];
// Of a command's number and its verb.
const MAX_HEAD_BYTES = 12;
const TOO_LONG = { code: "oversized", message: "that login is too long" };

/** @template [GameEvents={}] */
export class Session {
  /** As others see it, once logged in. */
  name = "";
  /** It brings the account back. */
  token = "";
  account = 0;
  /** Whether the account has no password. */
  isGuest = true;
  /** A server of release 0.1.0 does not say. */
  serverRelease = "";
  motd = "";
  /** Whether this connection has had its snapshot. */
  isAttached = false;
  /** Why the world is paused, while it is. @type {string | null} */
  pause = null;
  /** @type {Disconnected | null} */
  ended = null;
  /** @protected */
  commands = new CommandQueue();
  #changes = new AccountQueue();
  #events = new EventTarget();
  /** Listeners hear of a frame once it is applied whole. @type {CustomEvent[]} */
  #unannounced = [];
  #splitter = new FrameSplitter();
  /** @type {Record<string, string | number | undefined>} */
  #hello;
  /** @type {number[]} */
  #outgoing = [];
  #isPrivate = true;
  #hasCatalog = false;
  #isQuitting = false;
  /** Whatever waits in `until`. @type {((value: null) => void)[]} */
  #sleepers = [];

  /** @param {string} game @param {Login} login */
  constructor(game, { name, password, token, newToken, signOut, tag, delivery }) {
    if (typeof token === "string") this.#hello = { game, token, delivery };
    else if (signOut !== undefined) this.#hello = { game, sign_out: signOut };
    else if (name === undefined) throw new TypeError("give a name to join as a new guest, or a token");
    else this.#hello = { game, name, delivery, password, tag, new_token: newToken ?? makeToken() };
    this.#events.addEventListener("status", () => {
      for (const wake of this.#sleepers.splice(0)) wake(null);
    });
  }

  /** Whether there is a login to resume. */
  get isLoggedIn() {
    return this.#hello.login !== undefined;
  }

  /** Whether the server owes the result of a command, or the answer to `quit`. */
  get isWaiting() {
    return this.#isQuitting || (this.isAttached && this.pause === null && this.commands.isAwaited);
  }

  /** How many commands this player has had confirmed, over all their logins. */
  get lastConfirmed() {
    return this.commands.confirmed;
  }

  /**
   * Returns the function that stops listening.
   * @template {keyof (SessionEvents & GameEvents)} Name
   * @param {Name} name @param {(detail: (SessionEvents & GameEvents)[Name]) => void} listener
   */
  on(name, listener) {
    const hear = (/** @type {Event} */ event) => listener(/** @type {CustomEvent} */ (event).detail);
    this.#events.addEventListener(String(name), hear);
    return () => this.#events.removeEventListener(String(name), hear);
  }

  /**
   * Resolves once the session is attached and the condition holds. It is asked after each update.
   * @template T @param {() => T} condition @returns {Promise<NonNullable<T>>}
   */
  async until(condition) {
    for (;;) {
      const found = this.isAttached && condition();
      if (found) return found;
      if (this.ended) throw this.ended;
      await new Promise((wake) => this.#sleepers.push(wake));
    }
  }

  /** Add a password, or with the `old` one change it. @param {string} password @param {string} [old] */
  async setPassword(password, old) {
    await this.#changeAccount({ action: "set_password", password, old_password: old });
    this.isGuest = false;
  }

  /** Make every token of the account useless but this one. */
  revokeTokens() {
    return this.#changeAccount({ action: "revoke_tokens" });
  }

  /** Log out. Without a connection it only ends the session. @returns {Promise<void>} once that is saved */
  quit() {
    if (!this.isAttached) this.close();
    if (this.ended) return Promise.resolve();
    if (!this.#isQuitting) this.#outgoing.push(...frame(ClientFrame.BYE));
    this.#isQuitting = true;
    return new Promise((done) => {
      this.on("end", () => done());
      this.#announce("outgoing");
    });
  }

  /** End the session at once, as if the line had dropped for good. */
  close(code = "closed", message = "this player has logged out") {
    this.#end(new Disconnected(code, message));
    this.#announce("status");
  }

  /** A password is sent only if the connection `isPrivate`: with TLS, or to a loopback or private address. */
  connectionMade({ isPrivate = true } = {}) {
    if (this.ended) return;
    this.#isPrivate = isPrivate;
    this.#reset();
    const payload = [...MAGIC, ...packMap(this.#hello)];
    if (this.#hello.password !== undefined && !isPrivate) this.#refuse(NEEDS_TLS);
    else if (payload.length >= MAX_CLIENT_FRAME_BYTES) this.#refuse(TOO_LONG);
    else this.#outgoing = frame(ClientFrame.HELLO, payload);
    this.#announce("status");
  }

  connectionLost() {
    if (this.#isQuitting) this.close();
    if (this.ended) return;
    this.#reset();
    this.emit("lost");
    this.#announce("status");
  }

  dataToSend() {
    const due = this.isAttached
      ? [...this.commands.outgoing(), ...this.#changes.outgoing(this.#isPrivate)]
      : [];
    return Uint8Array.from([...due, ...this.#outgoing.splice(0)]);
  }

  /** @param {Uint8Array} bytes */
  receive(bytes) {
    if (this.ended) return;
    const splitter = this.#splitter;
    try {
      for (const reader of splitter.feed(bytes)) {
        this.#handle(reader.byte(), reader);
        this.#announce("status");
        // A listener may have replaced the connection.
        if (this.ended || splitter !== this.#splitter) return;
      }
    } catch (error) {
      if (!(error instanceof ProtocolError)) throw error;
      this.#unannounced = [];
      this.close("malformed", `the server does not follow the Tessera protocol: ${error.message}`);
    }
  }

  // What a game's session fills in, and what it may call

  /** @protected @param {object} _catalog */
  takeCatalog(_catalog) {}

  /** @protected @param {Operation[]} _operations @param {boolean} _isSnapshot */
  apply(_operations, _isSnapshot) {}

  /** Called once the results in those operations are confirmed. @protected */
  afterApply() {}

  /** @protected @param {number} outcome @param {number} _number */
  reasonFor(outcome, _number) {
    return `code ${outcome}`;
  }

  /** @protected @param {string} name @param {unknown} detail */
  emit(name, detail = null) {
    this.#unannounced.push(new CustomEvent(name, { detail }));
  }

  /** @protected @param {number} verb @param {number[]} bytes @returns {Promise<number>} its outcome, once saved */
  submit(verb, bytes) {
    return new Promise((done, fail) => {
      if (this.ended) throw this.ended;
      if (bytes.length + MAX_HEAD_BYTES >= MAX_CLIENT_FRAME_BYTES) throw new RangeError("that is too long");
      /** @param {number} outcome @param {number} number */
      const confirm = (outcome, number) =>
        outcome < FIRST_REFUSAL ? done(outcome) : fail(new Refused(outcome, this.reasonFor(outcome, number)));
      this.commands.add({ verb, bytes, confirm, fail });
      this.#announce("outgoing");
    });
  }

  /** @param {string} name */
  #announce(name) {
    this.emit(name);
    while (this.#unannounced.length) this.#events.dispatchEvent(this.#unannounced.splice(0, 1)[0]);
  }

  #reset() {
    this.isAttached = false;
    this.pause = null;
    this.#splitter = new FrameSplitter();
    this.#outgoing = [];
    this.#changes.connectionLost();
  }

  /** @param {AccountRequest} request */
  #changeAccount(request) {
    if (this.ended) return Promise.reject(this.ended);
    const answer = this.#changes.add(request);
    this.#announce("outgoing");
    return answer;
  }

  /** @param {number} type @param {Reader} reader */
  #handle(type, reader) {
    const map = () => unpackMap(reader.take(reader.left));
    const message = (/** @type {string} */ shape) => read(SHAPES, shape, map());
    if (!this.#hasCatalog && (type === ServerFrame.VIEW || type === ServerFrame.SNAPSHOT)) {
      throw new ProtocolError("a view came before the catalog");
    }
    if (type === ServerFrame.VIEW) {
      this.#applyFrame(reader, false);
    } else if (type === ServerFrame.SNAPSHOT) {
      reader.varint(); // The attachment's number.
      for (const { fail } of this.commands.resume(reader.varint(), reader.wideVarint())) {
        fail(new OutcomeUnknown("rolled_back", "the world has gone back to an earlier state"));
      }
      this.isAttached = true;
      this.pause = null;
      this.#applyFrame(reader, true);
    } else if (type === ServerFrame.WELCOME) {
      this.#welcome(message("Welcome"));
    } else if (type === ServerFrame.CATALOG) {
      const catalog = map();
      this.commands.window = read(SHAPES, "number", catalog.queued_commands, "queued_commands");
      this.takeCatalog(catalog);
      this.#hasCatalog = true;
    } else if (type === ServerFrame.STATUS) {
      const status = message("Status");
      this.pause = status.paused ? status.message : null;
    } else if (type === ServerFrame.COUNTDOWN) {
      this.emit("countdown", message("Countdown"));
    } else if (type === ServerFrame.ACCOUNT) {
      this.#changes.answer(message("AccountReply"));
    } else if (type === ServerFrame.BYE) {
      this.close();
    } else if (type === ServerFrame.ERROR) {
      const error = message("Error");
      this.isAttached = false;
      // A newcomer may face a long wait, and is better told than kept trying.
      const isRejected = ["rate_limited", "full"].includes(error.code) && !this.isLoggedIn;
      if (isRejected || !TRANSIENT_ERRORS.includes(error.code)) this.#refuse(error);
    }
  }

  /** @param {any} welcome */
  #welcome({ name, token, login, guest, account, release, motd }) {
    this.emit("welcome", { isFirst: !this.isLoggedIn });
    this.#hello = { game: this.#hello.game, token, login, delivery: this.#hello.delivery };
    Object.assign(this, { name, token, account, isGuest: guest, serverRelease: release });
    this.motd ||= motd;
  }

  /** @param {Reader} reader @param {boolean} isSnapshot */
  #applyFrame(reader, isSnapshot) {
    const operations = readOperations(reader);
    this.apply(operations, isSnapshot);
    for (const each of operations) if (each.op === "result") this.commands.confirm(each.number, each.outcome);
    this.afterApply();
    this.emit("update", { isSnapshot });
  }

  /** @param {{code: string, message: string}} error */
  #refuse({ code, message }) {
    this.#end(new (this.isLoggedIn ? Disconnected : LoginRefused)(code, message));
  }

  /** @param {Disconnected} reason */
  #end(reason) {
    if (this.ended) return;
    this.#reset();
    this.#isQuitting = false;
    this.ended = reason;
    for (const { fail } of [...this.commands.takeAll(), ...this.#changes.takeAll()]) {
      fail(new OutcomeUnknown(reason.code, reason.message));
    }
    this.emit("end", this.ended);
  }
}
