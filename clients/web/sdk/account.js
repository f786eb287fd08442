// A session's requests about its account. They go one at a time, and one that is cut off is repeated.

import { frame, packMap } from "./bytes.js";
import { AccountRefused, OutcomeUnknown, ProtocolError } from "./errors.js";
import { ClientFrame, MAX_CLIENT_FRAME_BYTES, TOKEN_BYTES } from "./vocabulary.js";

/** @typedef {{action: string, password?: string, old_password?: string}} AccountRequest */

export const NEEDS_TLS = {
  code: "needs_tls",
  message: "a password is sent only over TLS, or to a loopback or private address; ask the operator for TLS",
};

/** A token for `newToken`. Save it before connecting, and no crash can lose the account. */
export function makeToken() {
  const bytes = crypto.getRandomValues(new Uint8Array(TOKEN_BYTES));
  return btoa(String.fromCharCode(...bytes))
    .replaceAll("+", "-")
    .replaceAll("/", "_");
}

export class AccountQueue {
  /**
   * @type {{number: number, bytes: number[], hasPassword: boolean, done: () => void, fail: (error: Error) => void}[]}
   */
  #waiting = [];
  #lastNumber = 0;
  #isSent = false;
  #isRepeated = false;

  /** @param {AccountRequest} request @returns {Promise<void>} */
  add(request) {
    const number = ++this.#lastNumber;
    const payload = packMap({ number, ...request });
    return new Promise((done, fail) => {
      const hasPassword = request.password !== undefined;
      // One that overflowed its frame would end the login.
      if (payload.length >= MAX_CLIENT_FRAME_BYTES) {
        fail(new AccountRefused("unfit_password", "that password is too long"));
      } else {
        this.#waiting.push({ number, bytes: frame(ClientFrame.ACCOUNT, payload), hasPassword, done, fail });
      }
    });
  }

  /** @param {boolean} isPrivate */
  outgoing(isPrivate) {
    while (!isPrivate && this.#waiting[0]?.hasPassword) {
      this.answer({ number: this.#waiting[0].number, ...NEEDS_TLS });
    }
    if (this.#isSent || !this.#waiting.length) return [];
    this.#isSent = true;
    return this.#waiting[0].bytes;
  }

  /** The server knows a repeat by its login and its number. */
  connectionLost() {
    this.#isRepeated ||= this.#isSent;
    this.#isSent = false;
  }

  /** @param {{number: number, code: string, message: string}} reply */
  answer({ number, code, message }) {
    if (this.#waiting[0]?.number !== number) {
      throw new ProtocolError(`account request ${number} was answered out of turn`);
    }
    const [{ done, fail }] = this.#waiting.splice(0, 1);
    // The refusal of a repeat says nothing of the first try.
    const isUnknown = this.#isRepeated && code !== "unfit_password";
    this.#isSent = this.#isRepeated = false;
    if (code === "done") done();
    else if (!isUnknown) fail(new AccountRefused(code, message));
    else
      fail(new OutcomeUnknown("cut_off", "the connection was lost, so this may or may not have been saved"));
  }

  takeAll() {
    return this.#waiting.splice(0);
  }
}
