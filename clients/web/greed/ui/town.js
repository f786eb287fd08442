// Dialogue and shops.

import { h } from "../../common/ui/dom.js";
import { capital } from "../../common/ui/text.js";
import { P } from "../art/art.js";
import { ARROWS } from "../input/bindings.js";
import { card } from "./inspector.js";
import { list, listWithCard, popup, rowFor } from "./menu.js";
import { beside, portrait, tabs } from "./widgets.js";
import { credits, stacked } from "./wording.js";

/** @import { Dialogue, Shop } from "../../sdk/greed/notices.js" */
/** @import { Game } from "../game.js" */
/** @import { Panel } from "./panels.js" */

/** @param {Game} game @param {Dialogue} dialogue @returns {Panel} */
export function dialoguePanel(game, dialogue) {
  const choices = dialogue.choices.map((label, index) => ({
    label,
    ...(dialogue.quests[index] ? { note: "quest", colour: P.GOLD } : {}),
    act() {
      game.close(panel);
      game.send((session) => session.answer(index));
    },
  }));
  /** @type {Panel} */
  const panel = {
    kind: "dialogue",
    title: capital(dialogue.name),
    isOpen: () => game.view.dialogue === dialogue,
    // With nothing to choose, as on a sign, the player just walks on.
    givesWayTo: (control) => !choices.length && [...ARROWS, "wait", "travel"].includes(control),
    render() {
      const speaker = game.view.entities.get(dialogue.speaker);
      return [
        h("div.speech.scroll", speaker && portrait(game.view, speaker), h("p", dialogue.text)),
        list(game, [...choices, { label: "Leave", act: () => game.close(panel), colour: P.SILVER }]),
      ];
    },
  };
  return panel;
}

/** @param {Game} game @param {Shop} shop @param {boolean} isSelling */
function shopRows(game, shop, isSelling) {
  const prices = new Map(isSelling ? shop.bids : shop.wares.map(({ thing, price }) => [thing.id, price]));
  const things = isSelling
    ? game.carried.filter(({ id }) => prices.has(id))
    : shop.wares.map(({ thing }) => thing);
  return stacked(things).map(([thing, ...others]) => {
    const price = prices.get(thing.id) ?? 0;
    const deal = () =>
      game.send((session) => (isSelling ? session.sell(shop, thing) : session.buy(shop, thing)));
    // A finger cannot point at a ware without choosing it.
    function look() {
      const above = () => h("div.scroll.subject", card(game, thing, isSelling));
      const label = `${isSelling ? "Sell" : "Buy"} for ${credits(price)}`;
      game.open(popup(game, row.label, [{ label, act: deal, colour: P.GOLD }], { above }));
    }
    const row = rowFor(game, thing, () => (game.isTouch ? look() : deal()), credits(price));
    const stock = others.length ? ` (${others.length + 1} ${isSelling ? "carried" : "left"})` : "";
    return {
      ...row,
      label: row.label + stock,
      colour: isSelling || price <= game.view.me.credits ? P.WHITE : P.STEEL,
    };
  });
}

/** @param {Game} game @returns {Panel} */
export function shopPanel(game) {
  const { view } = game;
  const sides = ["Buy", "Sell"];
  let side = sides[0];
  /** @param {string | 0 | undefined} chosen */
  function show(chosen) {
    side = chosen || side;
    return chosen;
  }
  return {
    kind: "shop",
    title: capital(view.shop?.name ?? ""),
    aside: () => credits(view.me.credits),
    page: () => side,
    isOpen: () => view.shop !== null,
    press: (control) => show(beside(sides, side, control)),
    render() {
      const isSelling = side === "Sell";
      const empty = isSelling ? "You have nothing to sell." : "Sold out. Come back later.";
      return [
        tabs(sides, side, show),
        view.shop?.full && h("p.problem", "This shop is full, and buys nothing."),
        view.shop && listWithCard(game, shopRows(game, view.shop, isSelling), empty, isSelling),
      ];
    },
  };
}
