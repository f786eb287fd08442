// The inspector: all that is known about one unit, item or trigger.

import { h } from "../../common/ui/dom.js";
import { capital } from "../../common/ui/text.js";
import { Entity, Intent, Kind, raritiesOf } from "../../sdk/greed/index.js";
import { mix, P } from "../art/art.js";
import { MAX_FORECASTS } from "../limits.js";
import { isUnit, tintOf } from "../scene/actors.js";
import { healthBar, portrait, tone } from "./widgets.js";
import { bonusesOf, hpText, number, rangeText, titleOf } from "./wording.js";

/** @import { Unit } from "../../sdk/greed/navigation.js" */
/** @import { Inspection } from "../../sdk/greed/notices.js" */
/** @import { View } from "../../sdk/greed/view.js" */
/** @import { Colour } from "../art/art.js" */
/** @import { Subject } from "../art/pictures.js" */
/** @import { Game } from "../game.js" */

const LASTS = { once: "Acts once", short: "Short", long: "Long", permanent: "Until replaced" };
const INTENTS = Object.fromEntries(
  Object.entries(Intent).map(([name, value]) => [
    value,
    `${value >= Intent.NORTH && value <= Intent.WEST ? "go " : ""}${name.toLowerCase()}`,
  ]),
);

/** @param {string} name @param {string} value @param {Colour} [colour] */
function fact(name, value, colour) {
  return h("p.fact", { style: tone(colour) }, h("span", name), h("b", value));
}

/** @param {string} text @param {Colour} [colour] */
function remark(text, colour) {
  return h("p.remark", { style: tone(colour) }, text);
}

/** One line, for a row. @param {View} view @param {Subject} subject */
export function summary(view, subject) {
  if ("item" in subject && subject.item) return view.content("items", subject.item).text;
  if (!("hp" in subject)) return "";
  const turret = subject.turret && view.content("turrets", subject.turret);
  const gun = turret
    ? ` · strength ${turret.strength} · range ${rangeText(turret.min_range, turret.max_range)}`
    : "";
  return `${hpText(subject)} HP${gun}`;
}

/** @param {Game} game @param {Unit} subject @param {boolean} mayAsk whether the server can be asked about it */
export function card(game, subject, mayAsk = true) {
  const { view } = game;
  const entity = subject instanceof Entity ? subject : null;
  const isFighter = entity ? isUnit(entity) : subject.base !== null;
  const tint = !entity ? P.YOURS : isFighter ? tintOf(view, entity) : P.GOLD;
  const item = subject.item && view.content("items", subject.item);
  const goods = entity?.trigger && view.content("triggers", entity.trigger).sells;
  return h(
    "div.card",
    h(
      "div.heading",
      { style: tone(mix(tint, P.WHITE, 0.4)) },
      portrait(view, subject, tint),
      h("div.grow", h("b", titleOf(view, subject)), isFighter && healthBar(subject, hpText(subject))),
    ),
    isFighter && unitFacts(view, subject, mayAsk ? game.inspection(subject.id) : null),
    item && [
      remark(item.text),
      fact(item.harmful ? "For enemies" : "For friends", LASTS[item.lasts] ?? "", P.SKY),
    ],
    entity?.kind === Kind.LOOT &&
      remark(
        [0n, view.me.id].includes(entity.owner) ? "Step on it to take it" : "Reserved for a while",
        P.GOLD,
      ),
    goods && remark(capital(goods)),
    entity?.kind === Kind.TRIGGER && remark("Walk into it", P.GOLD),
  );
}

/** @param {View} view @param {Unit} unit @param {Inspection | null} found */
function unitFacts(view, unit, found) {
  const entity = unit instanceof Entity ? unit : null;
  const base = view.content("bases", unit.base);
  const name =
    entity && (entity.name || (entity.enemy && capital(view.content("enemies", entity.enemy).name)));
  const holding = entity?.kind === Kind.HOSTILE && view.holdings.get(entity.owner);
  const carried = found?.carried ?? (unit instanceof Entity ? 0 : unit.cargo.length);
  const target = entity && view.entities.get(entity.target);
  return [
    name && remark(name, P.WHITE),
    raritiesOf(view, unit).map(({ text }) => remark(text, P.GOLD)),
    holding && fact("Garrison of", holding.owner ?? holding.name),
    fact(
      "Speed",
      `${found?.speed ?? base.speed}${base.moves_at_once > 1 ? `, ${base.moves_at_once} at once` : ""}`,
    ),
    gunFacts(view, unit, found),
    carried > 0 && fact("Carries", String(carried)),
    unit.powerup && fact("Powerup", view.content("items", unit.powerup).name, P.VIOLET),
    entity &&
      entity.kind !== Kind.MECH && [
        fact("Next", INTENTS[entity.intent] ?? "?"),
        target && fact("Enemy", shortName(view, target)),
      ],
    found && forecasts(view, found),
  ];
}

/** @param {View} view @param {Unit} unit @param {Inspection | null} found */
function gunFacts(view, unit, found) {
  if (!unit.turret) return null;
  const turret = view.content("turrets", unit.turret);
  const { strength, min_range, max_range } = found ?? turret;
  const ranked = bonusesOf(view, turret.class);
  const notable = found?.forecasts.length ? [] : [...new Set([...ranked.slice(0, 3), ...ranked.slice(-2)])];
  return [
    fact("Strength, range", `${strength}, ${rangeText(min_range, max_range)}`),
    (found || !(unit instanceof Entity)) && fact("Shots", number(found?.thing.shots ?? unit.shots)),
    notable
      .filter(([, percent]) => percent)
      .map(([kind, percent]) =>
        fact(`Against ${kind}`, `${percent > 0 ? "+" : ""}${percent}%`, percent > 0 ? P.MINT : P.ORANGE),
      ),
  ];
}

/** What could be deployed comes before what already has been. @param {View} view @param {Inspection} found */
function forecasts(view, found) {
  /** @type {Unit[]} */
  const mine = [view.me, ...view.slots, ...[...view.entities.values()].filter((each) => each !== view.me)];
  const rows = mine.flatMap((unit) => {
    const forecast = found.forecasts.find((each) => each.unit === unit.id);
    if (!forecast) return [];
    const [deals, takes] = [forecast.volley_deals, forecast.volley_takes];
    return fact(capital(shortName(view, unit)), `${deals} / ${takes}`, deals >= takes ? P.MINT : P.ORANGE);
  });
  return (
    rows.length > 0 && [remark("Damage in a volley: to it / from it", P.GOLD), rows.slice(0, MAX_FORECASTS)]
  );
}

/** @param {View} view @param {Unit} unit */
function shortName(view, unit) {
  if (unit.id === view.me.id) return "your mech";
  const name = unit.base ? view.content("bases", unit.base).name : view.label(unit);
  return unit instanceof Entity ? name : `slot ${unit.slot}: ${name}`;
}
