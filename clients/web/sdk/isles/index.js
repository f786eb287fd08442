// Isles of Drought's client.

import { packMap } from "../bytes.js";
import { join } from "../connection.js";
import { Refused } from "../errors.js";
import { Session } from "../session.js";
import { read, readNotice } from "../shapes.js";
import { KEPT_CHAT, NOTICE_SHAPES, Outcome, REQUEST, SHAPES } from "./vocabulary.js";

/** @import { JoinOptions } from "../connection.js" */
/** @import { Operation } from "../operations.js" */
/** @import { Login } from "../session.js" */
/** @import { Board, Catalog, Line, Lobby, Match, Notice, Order, Plan, Request, Settings } from "./messages.js" */

export { Outcome };

/** In the lobby there is no `match`, and until you play in one that has started, no `board` or `plan`. */
export class IslesView {
  /** @type {Catalog} */
  catalog = { game: "isles", queued_commands: 1, races: [], spells: [], artifacts: [], rules: [] };
  /** @type {Lobby | null} */
  lobby = null;
  /** Why you were sent back to the lobby. @type {string | null} */
  message = null;
  /** @type {Match | null} */
  match = null;
  /** @type {Board | null} */
  board = null;
  /** @type {Plan | null} */
  plan = null;
  /** @type {Line[]} */
  chat = [];
}

/** @extends {Session<{notice: {notice: Notice, isSnapshot: boolean}}>} */
export class IslesSession extends Session {
  view = new IslesView();
  /** The latest refusals' words, by the command's number. @type {Map<number, string>} */
  #reasons = new Map();

  /** @param {Login} login */
  constructor(login) {
    super("isles", login);
  }

  /** @param {Request} request */
  request(request) {
    return this.submit(REQUEST, [...packMap(request)]);
  }

  /**
   * Create a match, sit in it, and return its id.
   * @param {string} title @param {string} race @param {Partial<Settings>} settings
   */
  async host(title, race, settings = {}) {
    await this.request({ do: "host", title, race, settings: /** @type {Settings} */ (settings) });
    return this.#match().id;
  }

  /** Go to a match, or with null to the lobby. @param {string | null} match */
  async open(match) {
    await this.request({ do: "open", match });
    if (match) this.#match();
  }

  /** Give an order, such as one of `view.plan.offers`, for the turn that the view shows. @param {Order} order */
  async order(order) {
    return this.request({ do: "order", turn: this.#match().turn, order });
  }

  /** @param {Order} order */
  async undo(order) {
    return this.request({ do: "undo", turn: this.#match().turn, order });
  }

  async ready(ready = true) {
    return this.request({ do: "ready", turn: this.#match().turn, ready });
  }

  #match() {
    if (!this.view.match) throw new Refused(Outcome.ILLEGAL, this.view.message ?? "Open a match first.");
    return this.view.match;
  }

  /** @protected @param {object} catalog */
  takeCatalog(catalog) {
    this.view.catalog = read(SHAPES, "Catalog", catalog);
  }

  /** @protected @param {Operation[]} operations @param {boolean} isSnapshot */
  apply(operations, isSnapshot) {
    const { view } = this;
    if (isSnapshot) Object.assign(view, { message: null, match: null, board: null, plan: null, chat: [] });
    for (const operation of operations) {
      /** @type {Notice | null} */
      const notice = operation.op === "notice" ? readNotice(SHAPES, NOTICE_SHAPES, operation.notice) : null;
      if (!notice) continue;
      if (notice.type === "chat") view.chat = [...view.chat, ...notice.lines].slice(-KEPT_CHAT);
      else if (notice.type === "hall") view.message = notice.message;
      else if (notice.type === "refusal") this.#reasons.set(notice.number, notice.reason);
      else if (["lobby", "match", "board", "plan"].includes(notice.type)) {
        Object.assign(view, { [notice.type]: notice });
      }
      this.emit("notice", { notice, isSnapshot });
    }
  }

  /**
   * A lost connection can lose the words, but not the outcome. @protected
   * @param {number} outcome @param {number} number
   */
  reasonFor(outcome, number) {
    const name = Object.entries(Outcome).find(([, value]) => value === outcome)?.[0] ?? `code ${outcome}`;
    const reason = this.#reasons.get(number) ?? name.toLowerCase().replaceAll("_", " ");
    this.#reasons.delete(number);
    return reason;
  }
}

/** @param {string | URL} address @param {Login & JoinOptions} options */
export function connect(address, options) {
  return join(address, new IslesSession(options), options);
}
