// Choosing a race, and all that the catalog says of one.

import { readItem, writeItem } from "../../common/storage.js";
import { h, patch } from "../../common/ui/dom.js";
import { capital } from "../../common/ui/text.js";
import { raceOf, state } from "../state.js";
import { emblem } from "../ui/emblems.js";
import { facts, goodIcon, goods, SPHERES, stat } from "../ui/widgets.js";

/** @param {RaceEntry} race */
export function raceFacts(race) {
  return facts([
    ["Trait", race.trait],
    ["Power", [h("b", `${race.power_name}. `), race.power]],
    ["Castle", race.castle],
  ]);
}

/** @param {RaceEntry} race */
export function raceSheet(race) {
  const spells = state.catalog.spells.filter((spell) => spell.sphere === race.sphere);
  const kind = race.sphere ? `${capital(race.sphere)} sphere` : "Undead";
  return h(
    "article.race",
    h("div.heading", emblem(race.key), h("div", h("h3", race.name), h("p.dim", kind, goods(race.cost)))),
    h("p.lore", race.lore),
    h(
      "div.stats",
      stat("health", "Health", race.health),
      stat("attack", "Attack", race.attack),
      stat("initiative", "Initiative", race.initiative),
    ),
    raceFacts(race),
    facts([["Spells", spells.map((spell) => spell.name).join(", ")]]),
  );
}

/** @param {string | null} current */
export function racePicker(current = readItem("race")) {
  const playable = state.catalog.races.filter((race) => race.sphere);
  let chosen = raceOf(current) ?? playable[0];
  const element = h("div.picker");

  /** @param {RaceEntry} race */
  function choice(race) {
    const onclick = () => {
      chosen = race;
      writeItem("race", race.key);
      render();
      // On a phone the description is below the choices.
      element.scrollIntoView({ block: "nearest" });
    };
    return h(
      "button.choice",
      { "aria-pressed": race === chosen, onclick },
      emblem(race.key),
      h("span", race.name),
    );
  }

  function render() {
    const rows = SPHERES.map((sphere) =>
      h(
        "div.sphere",
        { role: "group", "aria-label": `${capital(sphere)} sphere` },
        goodIcon(sphere),
        playable.filter((race) => race.sphere === sphere).map(choice),
      ),
    );
    patch(element, h("div.spheres", rows), h("div", { "aria-live": "polite" }, raceSheet(chosen)));
  }

  render();
  return { element, chosen: () => chosen.key };
}
