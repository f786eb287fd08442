// What happened in the last turn.

import { h } from "../../common/ui/dom.js";
import { count } from "../../common/ui/text.js";
import { raceOf } from "../state.js";
import { sideColour } from "../ui/colours.js";
import { emblem } from "../ui/emblems.js";
import { icon, kindIcon } from "../ui/icons.js";
import { withNames } from "../ui/text.js";
import { meter } from "../ui/widgets.js";
import { group, threats } from "./inspector.js";
import { invaders, regionOf, sideName } from "./lookups.js";

const MAJOR_EVENTS = ["battle", "capture", "defeat", "undead"];

/** @param {Fighter} fighter */
function fighterCard(fighter) {
  const { race, owner, health_before, health_after, damage, initiative } = fighter;
  return h(
    "span.fighter",
    { class: health_after <= 0 && "fallen", style: { "--side": sideColour(owner, race) } },
    emblem(race),
    h("b", raceOf(race)?.name),
    h("small", sideName(fighter)),
    meter(health_after, health_before),
    h("span", `${health_before} → ${health_after > 0 ? health_after : "fell"}`),
    h("small", `${damage} a blow`),
    h("small", `Initiative ${initiative}`),
  );
}

/** @param {Battle} battle */
function battleCard({ first, second, exchanges }) {
  const middle = h("span.versus", icon("battle"), h("small", count(exchanges, "round")));
  return h("span.battle", fighterCard(first), middle, fighterCard(second));
}

/** @param {Board} board @param {(region: number) => void} look */
export function reportPanel(board, look) {
  /** @param {Happening} happening */
  function entry({ kind, text, region, battle }) {
    const content = [kindIcon(kind), h("span.grow", withNames(text)), battle && battleCard(battle)];
    if (region === null || !regionOf(region)) return h("div.happening", content);
    return h("button.happening", { title: "Show on the map", onclick: () => look(region) }, content);
  }
  if (!board.report.length) return h("p.empty", "Nothing to report yet. Each turn's news appears here.");
  return [
    threats(board),
    group("Battles and conquests", board.report.filter(({ kind }) => MAJOR_EVENTS.includes(kind)).map(entry)),
    group("Last turn", board.report.filter(({ kind }) => !MAJOR_EVENTS.includes(kind)).map(entry)),
  ];
}

/** A few words for the banner that opens a turn. @param {Board} board */
export function headline(board) {
  const { report } = board;
  const total = (/** @type {string} */ kind) => report.filter((happening) => happening.kind === kind).length;
  const parts = [
    report.find(({ kind }) => kind === "season")?.text,
    total("battle") && count(total("battle"), "battle"),
    total("capture") && `${count(total("capture"), "castle")} taken`,
    invaders(board).length > 0 && "Enemies are coming",
  ];
  return parts.filter(Boolean).join(" · ");
}
