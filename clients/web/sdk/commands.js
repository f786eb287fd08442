// The commands that a session has not had confirmed: their numbers, and which of them must go out again.

import { frame, varint } from "./bytes.js";
import { ProtocolError } from "./errors.js";
import { ClientFrame } from "./vocabulary.js";

/**
 * @typedef {object} Command
 * @property {number} verb
 * @property {number[]} bytes what follows the verb
 * @property {(outcome: number, number: number) => void} confirm
 * @property {(error: Error) => void} fail
 */

export class CommandQueue {
  /** How many may be unconfirmed. The server would refuse more. */
  window = 1;
  confirmed = 0;
  /** @type {Command[]} */
  #waiting = [];
  // The first of those have the numbers after the confirmed one; fewer may have gone out lately.
  #numbered = 0;
  #sent = 0;

  /** Whether the server owes a result. */
  get isAwaited() {
    return this.#sent > 0;
  }

  /** @param {Command} command */
  add(command) {
    this.#waiting.push(command);
  }

  /** The frames that may go out now. */
  outgoing() {
    const bytes = [];
    while (this.#sent < Math.min(this.#waiting.length, this.window)) {
      const command = this.#waiting[this.#sent++];
      this.#numbered = Math.max(this.#numbered, this.#sent);
      const head = [...varint(this.confirmed + this.#sent), ...varint(command.verb)];
      bytes.push(...frame(ClientFrame.COMMAND, [...head, ...command.bytes]));
    }
    return bytes;
  }

  /** @param {number} number @param {number} outcome */
  confirm(number, outcome) {
    if (number !== this.confirmed + 1 || !this.#numbered) {
      throw new ProtocolError(`command ${number} was confirmed out of turn`);
    }
    this.confirmed += 1;
    this.#numbered -= 1;
    this.#sent = Math.max(0, this.#sent - 1);
    this.#waiting.shift()?.confirm(outcome, number);
  }

  /**
   * Go on from a snapshot. After a rollback it returns the commands that were chosen in a world that is gone.
   * @param {number} last @param {bigint} outcomes
   */
  resume(last, outcomes) {
    const isInRange = last >= this.confirmed && last - this.confirmed <= this.#numbered;
    const lost = !isInRange && this.#numbered ? this.takeAll() : [];
    while (isInRange && this.confirmed < last) {
      const number = this.confirmed + 1;
      this.confirm(number, Number((outcomes >> BigInt(8 * (last - number))) & 0xffn));
    }
    this.confirmed = last;
    // The rest go out again but keep their numbers: one that was on its way may be applied meanwhile.
    this.#sent = 0;
    return lost;
  }

  takeAll() {
    this.#numbered = this.#sent = 0;
    return this.#waiting.splice(0);
  }

  /** Of those that have never gone out. @param {(command: Command) => boolean} isWanted */
  takeUnsent(isWanted) {
    const unsent = this.#waiting.splice(this.#numbered);
    this.#waiting.push(...unsent.filter((each) => !isWanted(each)));
    return unsent.filter(isWanted);
  }
}
