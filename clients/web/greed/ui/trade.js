// A trade with another player.

import { h } from "../../common/ui/dom.js";
import { P } from "../art/art.js";
import { askNumber, list, rowFor } from "./menu.js";
import { tone } from "./widgets.js";
import { counted, credits } from "./wording.js";

/** @import { Offer, Thing, Trade } from "../../sdk/greed/notices.js" */
/** @import { Game } from "../game.js" */
/** @import { Row } from "./menu.js" */
/** @import { Panel } from "./panels.js" */

/** @param {Game} game @param {Trade} trade */
function myRows(game, { mine }) {
  const offerCredits = (/** @type {number} */ amount) => game.send((session) => session.offerCredits(amount));
  const offered = new Set(mine.things.map(({ id }) => id));
  const things = new Map([...game.carried, ...mine.things].map((thing) => [thing.id, thing]));
  return [
    {
      label: "Credits…",
      note: credits(mine.credits),
      act: () => askNumber(game, "Offer how many credits?", offerCredits, game.view.me.credits),
    },
    mine.credits > 0 && { label: "Take the credits back", act: () => offerCredits(0), colour: P.SILVER },
    ...[...things.values()].map((thing) => {
      const isOffered = offered.has(thing.id);
      const toggle = () =>
        game.send((session) => (isOffered ? session.withdraw(thing) : session.offer(thing)));
      return {
        ...rowFor(game, thing, toggle, isOffered ? "offered" : ""),
        colour: isOffered ? P.MINT : P.SILVER,
      };
    }),
  ];
}

/** @param {Game} game @param {Thing[]} things @param {number} depth @returns {Row[]} */
function theirRows(game, things, depth = 0) {
  return things.flatMap((thing) => [
    { ...rowFor(game, thing, null), depth },
    ...theirRows(game, thing.cargo, depth + 1),
  ]);
}

/** A list may scroll, so its sum stands above it. @param {Offer} offer */
function sum(offer) {
  return `${counted(offer.things.length, "thing")} and ${credits(offer.credits)}`;
}

/** @param {Game} game @returns {Panel} */
export function tradePanel(game) {
  const { view } = game;
  return {
    kind: "trade",
    title: `Trade with ${view.trade?.name}`,
    aside: () => credits(view.me.credits),
    page: () => view.trade?.state ?? "",
    isOpen: () => view.trade?.state === "asking" || view.trade?.state === "open",
    press: (control) => control === "back" && game.send((session) => session.cancelTrade()),
    render() {
      const { trade } = view;
      if (trade?.state !== "open") return h("p.empty", "Waiting for an answer…");
      const { name, mine, theirs, revision } = trade;
      // For the revision that is shown, so that nobody agrees to an offer which they have not seen.
      const confirm = {
        key: revision,
        onclick: () => game.send((session) => session.confirmTrade(revision)),
      };
      return [
        h(
          "div.sides",
          h(
            "div",
            h("h3", { style: tone(P.YOURS) }, `You give ${sum(mine)}`),
            list(game, myRows(game, trade)),
          ),
          h(
            "div",
            h("h3", { style: tone(P.STRANGER) }, h("bdi", name), ` gives ${sum(theirs)}`),
            list(game, theirRows(game, theirs.things), "No things."),
          ),
        ),
        h(
          "div.actions",
          h(
            "span.grow",
            { role: "status", style: tone(theirs.confirmed ? P.MINT : P.STEEL) },
            `They have ${theirs.confirmed ? "" : "not "}confirmed`,
          ),
          h("button.primary", confirm, mine.confirmed ? "You have confirmed" : "Confirm the trade"),
        ),
      ];
    },
  };
}
