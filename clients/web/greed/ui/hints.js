// One tip at a time, for as long as a newcomer has not done what it says.

import { placeOf } from "../../sdk/greed/index.js";
import { ARROWS, keyName } from "../input/bindings.js";
import { preferences } from "../preferences.js";

/** @import { Game } from "../game.js" */

const LAST_LEVEL_OF_BASICS = 3;
const CLOSE = 4;
const WORTH_TRAVELLING = 30;
const WORTH_A_MAP = 150;
/** All that the hints ask about. The desktop client keeps the same words with the account. */
export const LESSONS = [
  ...["moved", "attacked", "collected", "triggered", "deployed", "menu"],
  ...["stationed", "holdings", "recalled", "travelled", "map", "stowed"],
];

/** @param {Game} game */
export function hint(game) {
  if (!preferences.hints || game.destination) return "";
  return (game.view.me.level <= LAST_LEVEL_OF_BASICS && firstHint(game)) || laterHint(game);
}

/** @param {Game} game */
function firstHint(game) {
  const { view, learned, isTouch, task } = game;
  const isThreatened = game.scene.foes.slice(0, 1).some((foe) => game.stepsTo(placeOf(foe)) <= CLOSE);
  const unit = view.slots.find(({ base }) => base);
  const deploying = isTouch
    ? "drag your unit from its slot to a blue tile"
    : `press ${keyName(`slot_${unit?.slot}`)} and choose a tile, or drag your unit there`;
  const waiting = isTouch ? "tap Wait" : `press ${keyName("wait")}`;
  if (!learned.has("moved") && !learned.has("attacked")) {
    const moving = isTouch
      ? "Swipe to step, or tap where to go"
      : `Move with ${ARROWS.map(keyName).join(" ")}, or click where to go`;
    return `${moving}. Time stands still until you do.`;
  }
  if (!view.slots.length && view.inventory.length && !learned.has("deployed")) {
    return `Your finds go into the slots below after a turn. Move, or ${waiting}.`;
  }
  if (isThreatened && unit && !learned.has("deployed"))
    return `An enemy is near: ${deploying}, to fight beside you.`;
  if ((task?.action === "deploy" || task?.action === "collect") && !view.army.length) {
    if (unit) return `Outside the village, ${deploying}.`;
    if (!view.inventory.some(({ base }) => base))
      return "You have no unit. Enemies drop credits, and the village sells used units.";
  }
  if (isThreatened) {
    return learned.has("attacked") || learned.has("collected")
      ? ""
      : `Walk into an enemy to attack it, or ${waiting} to let it come to you.`;
  }
  if (view.army.length && !learned.has("collected") && !game.scene.fight.length)
    return "Step onto your unit to take it back aboard.";
  if (!learned.has("triggered"))
    return `Follow the gold pointer, or ${isTouch ? "tap Travel" : `press ${keyName("travel")}`}. Walk into chests, people and shops to use them.`;
  if (!learned.has("menu"))
    return `${game.howTo("back", "Menu")} for your inventory, quests, options and help.`;
  return "";
}

/** These are for any level. @param {Game} game */
function laterHint(game) {
  const { view, learned, task } = game;
  if (game.scene.foes.length) return "";
  const away = task?.goal ? game.stepsTo(task.goal) : 0;
  const isUnitWaiting = view.slots.length === view.me.slots && view.inventory.some(({ base }) => base);
  const hints = {
    stationed:
      view.estate.places.some((place) => game.stepsTo(place) <= CLOSE) &&
      "Walk into your flag to post a garrison. It fights raiders while you are away.",
    holdings: view.estate.places.length > 0 && "The menu lists your holdings, and what has become of them.",
    recalled:
      view.army.length > 1 &&
      `No enemy is close. ${game.howTo("recall", "Recall")} to recall all your units.`,
    travelled:
      away >= WORTH_TRAVELLING &&
      `${game.howTo("travel", "Travel")} to go to the goal. You stop when an enemy comes close.`,
    map:
      away >= WORTH_A_MAP &&
      `${game.howTo("map", "the small map")} to see the world, and choose a place to travel to.`,
    stowed:
      isUnitWaiting &&
      view.slots.some(({ item }) => item) &&
      `Your units wait for a free slot. ${game.howTo("stow", "its slot")} to stow an item.`,
  };
  return Object.entries(hints).find(([lesson, text]) => text && !learned.has(lesson))?.[1] || "";
}
