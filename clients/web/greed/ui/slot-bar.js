// The slots at the bottom of the screen, each with how its unit would fare against the nearest enemy.

import { h } from "../../common/ui/dom.js";
import { isSame, matchup, placeOf } from "../../sdk/greed/index.js";
import { P } from "../art/art.js";
import { pictureElement, symbol } from "../art/pictures.js";
import { chooseSlot } from "./orders.js";
import { healthBar, portrait, tone } from "./widgets.js";
import { counted } from "./wording.js";

/** @import { Game } from "../game.js" */

const VERDICTS = { strong: P.MINT, even: P.GOLD, weak: P.RED };

/** By slot. @param {Game} game */
function matchups({ view, scene }) {
  const [foe] = scene.foes;
  return new Map(
    foe ? view.slots.filter(({ base }) => base).map((unit) => [unit.slot, matchup(view, unit, foe)]) : [],
  );
}

/** @param {Game} game */
export function slots(game) {
  const [{ view }, odds] = [game, matchups(game)];
  const isReady = view.me.deployed < view.me.deployments;
  return Array.from({ length: view.me.slots }, (_, index) => {
    const [slot, verdict] = [index + 1, odds.get(index + 1)?.verdict];
    const thing = view.slots.find((each) => each.slot === slot);
    const colour = !thing || !isReady ? P.IRON : verdict ? VERDICTS[verdict] : P.SILVER;
    const label = `Slot ${slot}: ${thing ? view.label(thing) : "empty"}${verdict ? `, ${verdict}` : ""}`;
    // Gestures deal with a pointer, so only a key or a screen reader clicks.
    const onclick = (/** @type {MouseEvent} */ { detail }) => detail || chooseSlot(game, slot);
    return h(
      "button.slot",
      { key: slot, "data-slot": slot, "aria-label": label, style: tone(colour), onclick },
      thing && portrait(view, thing),
      h("span.number", slot),
      thing &&
        (thing.base ? healthBar(thing) : view.count(thing) > 1 && h("span.count", `x${view.count(thing)}`)),
      verdict && pictureElement(symbol(verdict, VERDICTS[verdict]), "verdict"),
    );
  });
}

/** The line above them. @param {Game} game */
export function slotAdvice(game) {
  const { view, scene } = game;
  const { me } = view;
  if (me.barrage?.tiles.some((place) => isSame(place, placeOf(me)))) {
    return h(
      "p.box.warning",
      { role: "alert" },
      `Leave the orange tiles: shells land in ${counted(me.barrage.turns, "turn")}`,
    );
  }
  // Alone, all are weak against a boss, and yet one of them is its counter.
  const ranked = [...matchups(game)].sort(
    ([, one], [, other]) => other.odds - one.odds || other.deals - other.takes - one.deals + one.takes,
  );
  const best = ranked.length > 1 && [
    ` · slot ${ranked[0][0]} is best`,
    h("span", ` against the ${view.content("bases", scene.foes[0].base).name}`),
  ];
  return h(
    "p.counts",
    `Deploy ${me.deployments - me.deployed}/${me.deployments} · Army ${view.army.length}/${me.army_cap}`,
    best,
  );
}
