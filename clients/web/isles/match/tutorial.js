// One hint at a time, through a newcomer's first turn.

import { changed } from "../../common/state.js";
import { readItem, writeItem } from "../../common/storage.js";
import { h } from "../../common/ui/dom.js";
import { iconButton } from "../../common/ui/icons.js";
import { isPlaying, mySeat, state } from "../state.js";
import { armyOf, isMine } from "./lookups.js";
import { options } from "./offers.js";
import { selection } from "./selection.js";

const HINTS = {
  army: "Castles win the war, and armies take castles. Choose your army: the glowing badge.",
  march: "Pick a marker to march there. Where an enemy is in sight, it shows your chance to win.",
  castle: "Good. Now choose your castle, to raise a second army.",
  recruit: "Recruit an army. You can undo any order until the turn ends.",
  ready: "Press Ready. All orders happen at once, when everyone is ready or time runs out.",
};

const STOOD_IN = "The computer stands in for you. Give an order or press Ready to take over again.";

export function endTutorial() {
  writeItem("coached", "yes");
  changed();
}

/** @returns {keyof typeof HINTS | null} */
export function tutorialStep() {
  if (readItem("coached") || !isPlaying() || !state.plan || mySeat()?.is_ready) return null;
  /** @param {Order["kind"]} kind */
  function notYetGiven(kind) {
    const all = options((order) => order.kind === kind);
    return all.some((option) => option.isGiven) ? [] : all.filter((option) => !option.obstacle);
  }
  const { chosen } = selection;
  if (notYetGiven("move").length) {
    const army = chosen?.kind === "army" && armyOf(chosen.id);
    return army && isMine(army) ? "march" : "army";
  }
  const recruits = notYetGiven("recruit");
  if (!recruits.length) return "ready";
  return recruits.some(({ order }) => chosen?.kind === "region" && chosen.id === order.castle)
    ? "recruit"
    : "castle";
}

export function hintBox() {
  if (isPlaying() && mySeat()?.has_stand_in) return h("div.coach", h("p", { role: "status" }, STOOD_IN));
  const step = tutorialStep();
  return (
    step &&
    h("div.coach", h("p", { role: "status" }, HINTS[step]), iconButton("close", "No more hints", endTutorial))
  );
}
