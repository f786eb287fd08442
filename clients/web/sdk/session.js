// One login, without I/O: it numbers commands, and resends those that the server has not applied.

import { FrameSplitter, frame, Reader, varint } from "./bytes.js";
import { pack, unpack } from "./msgpack.js";

const CLIENT = { hello: 1, command: 2, keepalive: 3, account: 5 };
const SERVER = {
  welcome: 1,
  view: 2,
  bye: 4,
  snapshot: 5,
  catalog: 6,
  status: 7,
  error: 8,
  account: 9,
  countdown: 11,
};
const MAGIC = [...new TextEncoder().encode("TSRA"), 1];
const REQUEST = 1;
const RESULT = 0x84;
const NOTICE = 0x87;
const FIRST_REFUSAL = 64;
const MAX_FRAME_BYTES = 1024;
const TRANSIENT_ERRORS = ["timed_out", "too_slow", "full", "stopping", "superseded", "rate_limited"];
const CUT_OFF = {
  code: "cut_off",
  message: "the connection was lost, so this may or may not have been saved",
};

export const KEEPALIVE = frame(CLIENT.keepalive);

/**
 * @typedef {{name: string, new_token: string, password?: string} | {token: string} | {sign_out: string}} Credentials
 * @typedef {{code: string, message: string}} Failure
 * @typedef {Record<string, unknown>} Command
 * @typedef {object} Listener
 * @property {(name: string, token: string, isGuest: boolean, account: number) => void} [onWelcome]
 * @property {(catalog: any) => void} [onCatalog]
 * @property {(notices: any[], isSnapshot: boolean) => void} [onNotices]
 * @property {(message: string | null) => void} [onPause]
 * @property {(text: string) => void} [onMotd]
 * @property {(message: string) => void} [onCountdown]
 * @property {(code: string, message: string) => void} onEnd
 */

export class Session {
  hasEnded = false;
  isAttached = false;
  /** @type {Credentials & {login?: number}} */
  #credentials;
  #game;
  #listener;
  #splitter = new FrameSplitter();
  /** @type {{payload: number[], settle: (isDone: boolean) => void}[]} */
  #pending = [];
  /** Requests about the account. @type {{bytes: number[], settle: (failure: Failure | null) => void}[]} */
  #changes = [];
  #lastChangeNumber = 0;
  #isChangeSent = false;
  #isChangeRepeated = false;
  #window = 1;
  #confirmed = 0;
  // The first of the pending have the numbers after the confirmed one; fewer may have gone out lately.
  #numbered = 0;
  #sent = 0;

  /** @param {string} game @param {Credentials} credentials @param {Listener} listener */
  constructor(game, credentials, listener) {
    this.#game = game;
    this.#credentials = credentials;
    this.#listener = listener;
  }

  /** The first bytes of a new connection. */
  hello() {
    this.isAttached = false;
    this.#splitter = new FrameSplitter();
    // The server knows a repeat by its login and its number.
    this.#isChangeRepeated ||= this.#isChangeSent;
    this.#isChangeSent = false;
    return frame(CLIENT.hello, [...MAGIC, ...pack({ game: this.#game, ...this.#credentials })]);
  }

  /** @param {Command} request @returns {Promise<boolean>} whether it was done and saved */
  submit(request) {
    if (this.hasEnded) return Promise.resolve(false);
    return new Promise((settle) => this.#pending.push({ payload: pack(request), settle }));
  }

  /** @param {Record<string, string | null>} request @returns {Promise<Failure | null>} null once it is saved */
  changeAccount(request) {
    if (this.hasEnded) return Promise.resolve(CUT_OFF);
    const payload = pack({ number: ++this.#lastChangeNumber, ...request });
    // One that overflowed its frame would end the login.
    if (payload.length >= MAX_FRAME_BYTES) {
      return Promise.resolve({ code: "unfit_password", message: "that password is too long" });
    }
    return new Promise((settle) => this.#changes.push({ bytes: frame(CLIENT.account, payload), settle }));
  }

  /** The commands that may go out now. */
  outgoing() {
    const bytes = [];
    while (this.isAttached && this.#sent < Math.min(this.#pending.length, this.#window)) {
      const { payload } = this.#pending[this.#sent++];
      this.#numbered = Math.max(this.#numbered, this.#sent);
      bytes.push(...frame(CLIENT.command, [...varint(this.#confirmed + this.#sent), REQUEST, ...payload]));
    }
    if (this.isAttached && this.#changes.length && !this.#isChangeSent) {
      this.#isChangeSent = true;
      bytes.push(...this.#changes[0].bytes);
    }
    return bytes;
  }

  /** @param {Uint8Array} bytes */
  receive(bytes) {
    try {
      for (const reader of this.#splitter.feed(bytes)) this.#handle(reader.byte(), reader);
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      this.#end("malformed", `The server does not follow the protocol: ${error.message}`);
    }
  }

  /** @param {number} type @param {Reader} reader */
  #handle(type, reader) {
    if (type === SERVER.view) {
      this.#apply(reader, false);
    } else if (type === SERVER.snapshot) {
      reader.varint(); // The attachment's number.
      this.#resume(reader.varint(), reader.wideVarint());
      this.#apply(reader, true);
    } else if (type === SERVER.welcome) {
      const { name, token, login, guest, account, motd } = unpack(reader);
      this.#credentials = { token, login };
      this.#listener.onWelcome?.(name, token, guest, account);
      if (motd) this.#listener.onMotd?.(motd);
    } else if (type === SERVER.countdown) {
      this.#listener.onCountdown?.(unpack(reader).message);
    } else if (type === SERVER.account) {
      const { code, message } = unpack(reader);
      this.#settleChange(code === "done" ? null : { code, message });
    } else if (type === SERVER.bye) {
      this.#end("closed", "you have logged out");
    } else if (type === SERVER.catalog) {
      const catalog = unpack(reader);
      this.#window = catalog.queued_commands;
      this.#listener.onCatalog?.(catalog);
    } else if (type === SERVER.status) {
      const { paused, message } = unpack(reader);
      this.#listener.onPause?.(paused ? message : null);
    } else if (type === SERVER.error) {
      const { code, message } = unpack(reader);
      this.isAttached = false;
      // A newcomer may face a long wait, and is better told than kept trying.
      const isRejected = ["rate_limited", "full"].includes(code) && this.#credentials.login === undefined;
      if (isRejected || !TRANSIENT_ERRORS.includes(code)) this.#end(code, message);
    }
  }

  /** @param {Reader} reader @param {boolean} isSnapshot */
  #apply(reader, isSnapshot) {
    const notices = [];
    while (reader.left) {
      const operation = reader.byte();
      if (operation === NOTICE) notices.push(unpack(new Reader(reader.take(reader.varint()))));
      else if (operation !== RESULT) throw new RangeError(`unknown operation ${operation}`);
      else if (reader.varint() === this.#confirmed + 1 && this.#numbered) this.#confirm(reader.byte());
      else throw new RangeError("a command was confirmed out of sequence");
    }
    this.#listener.onNotices?.(notices, isSnapshot);
  }

  /** @param {number} last @param {bigint} outcomes */
  #resume(last, outcomes) {
    if (last >= this.#confirmed && last - this.#confirmed <= this.#numbered) {
      while (this.#confirmed < last) {
        this.#confirm(Number((outcomes >> BigInt(8 * (last - this.#confirmed - 1))) & 0xffn));
      }
    } else if (this.#numbered) {
      // A rollback: these were chosen in a world that is gone.
      this.#dropPending();
      this.#numbered = 0;
    }
    this.#confirmed = last;
    // The rest go out again but keep their numbers: one that was on its way may be applied meanwhile.
    this.#sent = 0;
    this.isAttached = true;
  }

  /** @param {number} outcome */
  #confirm(outcome) {
    this.#pending.shift()?.settle(outcome < FIRST_REFUSAL);
    this.#confirmed += 1;
    this.#numbered -= 1;
    this.#sent = Math.max(0, this.#sent - 1);
  }

  /** @param {Failure | null} failure */
  #settleChange(failure) {
    // The refusal of a repeat says nothing of the first try.
    const isUnknown = failure && this.#isChangeRepeated && failure.code !== "unfit_password";
    this.#isChangeSent = this.#isChangeRepeated = false;
    this.#changes.shift()?.settle(isUnknown ? CUT_OFF : failure);
  }

  #dropPending() {
    for (const { settle } of this.#pending.splice(0)) settle(false);
  }

  /** @param {string} code @param {string} message */
  #end(code, message) {
    this.hasEnded = true;
    this.isAttached = false;
    this.#dropPending();
    while (this.#changes.length) this.#settleChange({ code, message });
    this.#listener.onEnd(code, message);
  }
}
