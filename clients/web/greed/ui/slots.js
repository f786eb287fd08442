// Deploying, applying and stowing what is in a slot.

import { Outcome } from "../../sdk/greed/index.js";
import { Refused } from "../../sdk/index.js";
import { ask } from "./menu.js";

/** @import { Unit } from "../../sdk/greed/navigation.js" */
/** @import { Thing } from "../../sdk/greed/notices.js" */
/** @import { Place } from "../../sdk/greed/places.js" */
/** @import { Game } from "../game.js" */

/** @param {Game} game @param {Thing} thing */
export function isHelpfulItem(game, thing) {
  return thing.item !== null && !game.view.content("items", thing.item).harmful;
}

/** @param {Game} game @param {Thing} thing @param {Place} place */
export function deploy(game, thing, place) {
  if (isHelpfulItem(game, thing) && !game.stepsTo(place)) return give(game, thing, game.view.me);
  const taker = game.entityAt(place);
  return game.send((session) => orAsk(game, session.deploy(thing, ...place), thing, taker), "deployed");
}

/** @param {Game} game @param {Thing} item @param {Unit} taker */
export function give(game, item, taker) {
  return game.send((session) =>
    orAsk(game, taker === game.view.me ? session.use(item) : session.give(item, taker), item, taker),
  );
}

/**
 * The server refuses to cancel a powerup that lasts longer, until the player insists.
 * @param {Game} game @param {Promise<number>} command @param {Thing} item @param {Unit | undefined} taker
 */
function orAsk(game, command, item, taker) {
  return command.catch((error) => {
    if (!(error instanceof Refused && error.outcome === Outcome.WOULD_REPLACE && taker?.powerup)) throw error;
    const [old, fresh] = [taker.powerup, item.item].map((key) => game.view.content("items", key).name);
    const text = `A unit holds one powerup. The ${fresh} would cancel the ${old}, which lasts longer.`;
    ask(
      game,
      `Replace the ${old}?`,
      "Replace it",
      () => game.send((session) => session.giveAnyway(item, taker)),
      text,
    );
    return error.outcome;
  });
}

/** @param {Game} game @param {Thing} thing */
export async function stow(game, thing) {
  if (await game.send((session) => session.stow(thing), "stowed"))
    game.logLine(`Stowed: ${game.view.label(thing)}.`);
}

/** With nothing chosen: an item before a unit, and of those the most hurt, and then the last. @param {Game} game */
export function stowSpare(game) {
  const [spare] = game.view.slots.toSorted(
    (one, other) =>
      Number(Boolean(one.base)) - Number(Boolean(other.base)) || one.hp - other.hp || other.slot - one.slot,
  );
  if (spare) stow(game, spare);
  else game.showError("your slots are empty");
}

/**
 * A panel's `press`, by which the stowing key stows the thing of the row in focus.
 * @param {Game} game @param {string} control
 */
export function stowFocused(game, control) {
  const thing = control === "stow" && game.carried.find(({ id }) => String(id) === game.focusedRow);
  return thing && stow(game, thing);
}
