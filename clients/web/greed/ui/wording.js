// Things and numbers, as a player reads them.

import { capital } from "../../common/ui/text.js";

/** @import { Task, Thing } from "../../sdk/greed/notices.js" */
/** @import { View } from "../../sdk/greed/view.js" */
/** @import { Subject } from "../art/pictures.js" */

const UNITS = /** @type {const} */ ([
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
  ["second", 1],
]);
const NUMBERS = new Intl.NumberFormat("en");

/** @param {number} value */
export function number(value) {
  return NUMBERS.format(value);
}

/** @param {number} amount */
export function credits(amount) {
  return `${number(amount)}\u00a0¤`;
}

/** @param {number} amount @param {string} noun */
export function counted(amount, noun) {
  return `${number(amount)} ${noun}${amount === 1 ? "" : "s"}`;
}

/** In the largest unit of which there are at least two. @param {number} seconds */
export function duration(seconds) {
  const [name, size] = UNITS.find(([, each]) => seconds >= 2 * each) ?? UNITS[3];
  return counted(Math.max(0, Math.round(seconds / size)), name);
}

/** @param {{hp: number, max_hp: number}} unit */
export function hpText(unit) {
  return `${number(unit.hp)}/${number(unit.max_hp)}`;
}

/** @param {number} near @param {number} far */
export function rangeText(near, far) {
  return far > near ? `${near}–${far}` : String(near);
}

/** @param {View} view @param {Subject} subject */
export function titleOf(view, subject) {
  return capital(view.label(subject));
}

/** Without its level and its turret. @param {View} view @param {Thing} thing */
export function nameOf(view, thing) {
  return thing.base ? view.content("bases", thing.base).name : view.label(thing);
}

/** @param {Task} task */
export function progress({ text, done, count }) {
  return count > 1 ? `${text} (${done}/${count})` : text;
}

/** Things that are alike, together. @param {Thing[]} things */
export function stacked(things, { bySlot = true } = {}) {
  /** @type {Map<string, Thing[]>} */
  const stacks = new Map();
  for (const thing of things) {
    const { id, item, base, turret, xp, level, hp, shots, powerup, slot, cargo } = thing;
    const likeness = cargo.length
      ? String(id)
      : [item, base, turret, xp, level, hp, shots, thing.credits, powerup, bySlot && slot].join();
    if (!stacks.get(likeness)?.push(thing)) stacks.set(likeness, [thing]);
  }
  return [...stacks.values()];
}

/** One name for each stack. @param {View} view @param {Thing[]} things */
export function stackNames(view, things) {
  return stacked(things).map((stack) => view.label(stack[0]) + (stack.length > 1 ? ` x${stack.length}` : ""));
}

/**
 * The classes of base, each with a turret's bonus against it in percent, the best first.
 * @param {View} view @param {string} turretClass @returns {[string, number][]}
 */
export function bonusesOf(view, turretClass) {
  return Object.entries(view.catalog.matrix[turretClass] ?? {})
    .sort((one, other) => other[1] - one[1])
    .map(([kind, percent]) => [kind.replace("_", " "), percent]);
}
