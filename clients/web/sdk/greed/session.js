// GREED's session, without I/O.

import { read } from "../shapes.js";
import { Actions } from "./actions.js";
import { View } from "./view.js";
import { CATALOG_SHAPES, CORE_VERBS, Outcome, REASONS, TURN_VERBS } from "./vocabulary.js";

/** @import { Operation } from "../operations.js" */
/** @import { Login } from "../session.js" */

export class GreedSession extends Actions {
  view = new View();
  #deaths = Number.POSITIVE_INFINITY;

  /** @param {Login} login */
  constructor(login) {
    super("greed", login);
  }

  /** @protected @param {object} catalog */
  takeCatalog(catalog) {
    this.view.takeCatalog(read(CATALOG_SHAPES, "Catalog", catalog));
  }

  /** @protected @param {Operation[]} operations @param {boolean} isSnapshot */
  apply(operations, isSnapshot) {
    const { events, notices } = this.view.apply(operations, isSnapshot);
    for (const event of events) this.emit("event", event);
    for (const notice of notices) this.emit("notice", notice);
  }

  /** @protected */
  afterApply() {
    const { deaths } = this.view.me;
    // They were meant for where the mech fell. The server does the same with those that it has.
    const stale =
      deaths > this.#deaths ? this.commands.takeUnsent(({ verb }) => CORE_VERBS.includes(verb)) : [];
    for (const { verb, confirm } of stale) {
      confirm(TURN_VERBS.includes(verb) ? Outcome.CANCELLED : Outcome.DESTROYED, 0);
    }
    this.#deaths = deaths;
  }

  /** @protected @param {number} outcome */
  reasonFor(outcome) {
    return REASONS[outcome] ?? `code ${outcome}`;
  }
}
