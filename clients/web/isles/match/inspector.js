// The panel for the chosen army, region or spell: what it is, and what can be ordered there.

import { h } from "../../common/ui/dom.js";
import { iconButton } from "../../common/ui/icons.js";
import { capital, count } from "../../common/ui/text.js";
import { raceFacts } from "../pages/races.js";
import { raceOf, state } from "../state.js";
import { sideColour } from "../ui/colours.js";
import { emblem } from "../ui/emblems.js";
import { icon } from "../ui/icons.js";
import { facts, goodIcon, goods, meter, SPHERES, stat } from "../ui/widgets.js";
import { armyName, armyOf, describeArmy, invaders, regionOf, sideName, whereabouts } from "./lookups.js";
import { CASTLE_ORDERS, optionButton, options } from "./offers.js";
import { choose } from "./selection.js";

/** @import { Option } from "./offers.js" */

const LANDS = { grass: "Grassland", forest: "Forest", snow: "Snow", lava: "Lava", waste: "Wasteland" };

/** @param {string} title @param {Child[]} rows */
export function group(title, rows) {
  return rows.length > 0 && h("section.group", { key: title, "aria-label": title }, h("h3", title), rows);
}

/** @param {Child} picture @param {string} title @param {string} subtitle @param {string} colour */
function heading(picture, title, subtitle, colour = sideColour(null)) {
  const words = h("div.grow", h("h2", title), h("p.dim", subtitle));
  return h(
    "div.heading",
    { style: { "--side": colour } },
    picture,
    words,
    iconButton("close", "Deselect", () => choose(null)),
  );
}

/** @param {Strength} strength */
function strengthSummary({ health, max_health, attack }) {
  const numbers = h("span.goods", icon("health"), health, icon("attack"), attack);
  return h("span.price", numbers, meter(health, max_health));
}

/** @param {Army} army @param {string} note */
export function armyRow(army, note = sideName(army)) {
  const { id, owner, race, strength } = army;
  const style = { "--side": sideColour(owner, race) };
  return h(
    "button.row",
    { key: id, style, onclick: () => choose({ kind: "army", id }) },
    emblem(race),
    h("span.grow", h("span", armyName(army)), h("small", note)),
    strength && strengthSummary(strength),
  );
}

/** @param {Board} board */
export function threats(board) {
  const rows = invaders(board).map((army) => armyRow(army, describeArmy(army)));
  return rows.length > 0 && h("div.threats", group("Coming for your castles", rows));
}

/** @param {Child} picture @param {string} title @param {string} text */
function modifier(picture, title, text, isIll = false) {
  return h("p.note", { class: isIll && "ill" }, picture, h("span", h("b", `${title}. `), text));
}

/** @param {Effect[]} effects @param {string[]} artifacts */
function modifiers(effects, artifacts) {
  const entries = artifacts.flatMap((key) => state.catalog.artifacts.filter((entry) => entry.key === key));
  return [
    entries.map(({ name, text }) => modifier(icon("artifact"), name, text)),
    effects.map(({ name, text, turns, is_ill }) =>
      modifier(icon("power"), turns ? `${name}, ${count(turns, "turn")}` : name, text, is_ill),
    ),
  ];
}

/** Says what an order does, where its own text does not. @param {Option} option */
function explained(option) {
  const { kind, spell, army } = option.order;
  if (kind === "harvest") return optionButton(option, "The land sinks.");
  if (kind === "power") return optionButton(option, raceOf(armyOf(army)?.race ?? null)?.power);
  return optionButton(option, state.catalog.spells.find((entry) => entry.key === spell)?.text);
}

/** Says which army it is for. @param {Option} option */
export function attributed(option) {
  const army = armyOf(option.order.army);
  return optionButton(
    option,
    army && `${armyName(army)} ${whereabouts(army)}, ${army.strength?.health} health`,
  );
}

/** @param {Army} army */
function armyPanel(army) {
  const { id, strength } = army;
  const race = raceOf(army.race);
  return [
    heading(emblem(army.race), armyName(army), describeArmy(army), sideColour(army.owner, army.race)),
    strength
      ? h(
          "div.stats",
          stat("health", `of ${strength.max_health} health`, strength.health),
          stat("attack", "Attack", strength.attack),
          stat("initiative", "Initiative", strength.initiative),
          stat("upgrade", `Level, ${strength.xp} XP`, strength.level),
        )
      : h("p.dim", "Its strength is hidden."),
    modifiers(army.effects, army.artifacts),
    group("March", options((order) => order.army === id && order.kind === "move").map(explained)),
    group("Act", options((order) => order.army === id && order.kind !== "move").map(explained)),
    group(
      "Cast on it",
      options((order) => order.target === id && order.army !== id && order.kind !== "merge").map(explained),
    ),
    race && group("Its race", [raceFacts(race)]),
  ];
}

/** @param {Region} region */
function landFacts(region) {
  const heights = region.tiles.map((tile) => tile.height).sort((one, other) => other - one);
  const bars = heights.map((height) =>
    h("i", { class: height === 1 && "low", style: { "--height": height } }, height),
  );
  const having = (/** @type {string} */ feature) =>
    region.tiles.filter((tile) => tile.feature === feature).length;
  const features = [
    having("mine") && count(having("mine"), "gold mine"),
    ...SPHERES.map((colour) => having(colour) && count(having(colour), `${colour} rift`)),
    having("ruins") && count(having("ruins"), "ruin"),
  ];
  return facts([
    ["Heights", heights.length ? h("span.heights", bars) : "Every tile has fallen"],
    ["Land", [LANDS[region.land], ...features.filter(Boolean)].join(", ")],
    ["Yield", goods(region.income, "+")],
    ["Castle", raceOf(region.race)?.castle],
    ["Works", region.works > 0 && `${count(region.works, "level")} of fortification`],
    ["Recruits", region.recruit_in > 0 && `In ${count(region.recruit_in, "turn")}`],
    ["Upgrade", region.upgrade_in > 0 && `Done in ${count(region.upgrade_in, "turn")}`],
  ]);
}

/** @param {Region} region */
function regionHeading(region) {
  const { node, race, level } = region;
  const kind = {
    castle: `${sideName(region)}, level ${level} ${raceOf(race)?.name ?? ""} castle`,
    tomb: "A tomb of the undead",
    empty: "An empty node",
  };
  const picture =
    node === "castle" ? emblem(race) : h("span.emblem.undead", icon(node === "tomb" ? "skull" : "crumble"));
  return heading(
    picture,
    region.name,
    `${kind[node]} · ${region.defence}% defence`,
    sideColour(region.owner),
  );
}

/** @param {Board} board @param {number} id */
function regionPanel(board, id) {
  const region = regionOf(id);
  const here = (/** @type {string[]} */ ...kinds) =>
    options((order) => order.castle === id && kinds.includes(order.kind));
  return [
    region ? regionHeading(region) : heading(emblem(null), "Unexplored", "Send an army to lift the fog."),
    region && !region.in_sight && h("p.dim", "Out of sight. This is how it was last seen."),
    region && modifiers(region.effects, region.artifacts),
    group("Castle", here(...CASTLE_ORDERS).map(explained)),
    group(
      "Armies here",
      board.armies.filter((army) => army.at === id && army.to === null).map((army) => armyRow(army)),
    ),
    group("Send an army", here("move").map(attributed)),
    region && group("Region", [landFacts(region)]),
    group("Cast on it", here("spell", "power").map(explained)),
  ];
}

/** @param {SpellEntry} spell */
function spellPanel(spell) {
  const targets = options((order) => order.spell === spell.key).map((option) => {
    const [army, region] = [armyOf(option.order.target), regionOf(option.order.castle)];
    return optionButton(option, army ? describeArmy(army) : region && sideName(region));
  });
  return [
    heading(
      h("span.emblem.plain", goodIcon(spell.sphere)),
      spell.name,
      `${capital(spell.sphere)} spell, cooldown ${count(spell.cooldown, "turn")}`,
    ),
    h("p", spell.text),
    group("Targets", targets) || h("p.empty", "No target is in sight."),
  ];
}

/** @param {Board} board @param {Chosen} chosen @returns {Child} nothing if it is gone */
export function inspector(board, chosen) {
  if (chosen.kind === "spell")
    return state.catalog.spells.filter((spell) => spell.key === chosen.id).map(spellPanel);
  if (chosen.kind === "region") return regionPanel(board, chosen.id);
  const army = armyOf(chosen.id);
  return army && armyPanel(army);
}
