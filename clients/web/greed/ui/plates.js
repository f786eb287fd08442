// The plates at the top of the screen, which name the boss, the holding or the village at hand.

import { h } from "../../common/ui/dom.js";
import { capital } from "../../common/ui/text.js";
import { health, placeOf } from "../../sdk/greed/index.js";
import { mix, P } from "../art/art.js";
import { readingTime } from "../scene/banners.js";
import { effectOf, holdingOf, ownerOf, stanceColour } from "../scene/places.js";
import { bar, tone } from "./widgets.js";
import { counted, duration, hpText } from "./wording.js";

/** @import { Entity } from "../../sdk/greed/entity.js" */
/** @import { Holding } from "../../sdk/greed/notices.js" */
/** @import { View } from "../../sdk/greed/view.js" */
/** @import { Colour } from "../art/art.js" */
/** @import { Game } from "../game.js" */

const CLOCK_FROM_S = 600;
const [MOTD_S, MOTD_CHARACTERS_PER_S] = [8, 12];
/** @type {Record<string, string>} */
const STANCES = { own: "Yours", friendly: "Friendly", safe: "Safe", enemy: "Enemy" };

/** @param {Game} game */
export function placePlate(game) {
  const { view, scene, prediction } = game;
  const boss = scene.foes.find((foe) => isBoss(view, foe));
  if (boss) return bossPlate(view, boss);
  const flags = scene.fixtures.filter((each) => effectOf(view, each) === "flag");
  const [flag] = flags.sort((one, other) => game.stepsTo(placeOf(one)) - game.stepsTo(placeOf(other)));
  if (flag) return holdingPlate(game, flag);
  const village = view.tile(...prediction.place)?.safe && scene.land.villages.at(prediction.place);
  return village && h("p.box.village", { key: "village" }, village.name);
}

/** @param {Game} game */
export function voicePlate({ voice, now }) {
  return (
    voice &&
    now - voice.at < 2 * readingTime(voice.text) &&
    h("p.box.voice", { key: "voice" }, `“${voice.text}”`)
  );
}

/** It goes when it is touched, or has been read. @param {Game} game */
export function motdPlate(game) {
  const { motd, logClock } = game;
  const onclick = () => Object.assign(game, { motd: null }).changed();
  return (
    motd &&
    logClock - motd.at < MOTD_S + motd.text.length / MOTD_CHARACTERS_PER_S &&
    h("button.box.motd", { key: "motd", dir: "auto", onclick }, motd.text)
  );
}

/** @param {Game} game */
export function closingPlate({ closesAt, now }) {
  const left = Math.max(0, Math.ceil(closesAt - now));
  const clock = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
  return left <= CLOCK_FROM_S && h("p.box.warning", { key: "closing" }, `The world closes in ${clock}`);
}

/** @param {View} view @param {Entity} unit */
function isBoss(view, { enemy, phase }) {
  return (
    enemy &&
    (view.content("enemies", enemy).name === view.greatCarrier?.name ||
      (phase > 0 && enemy in view.catalog.bosses))
  );
}

/** @param {string} title @param {string} aside @param {Colour} colour @param {Child[]} content */
function plate(title, aside, colour, ...content) {
  return h(
    "div.box.plate",
    { style: tone(mix(colour, P.WHITE, 0.3)) },
    h("p.spread", h("b", title), h("span", aside)),
    content,
  );
}

/** @param {View} view @param {Entity} boss */
function bossPlate(view, boss) {
  const { title = "", phases = [] } = view.catalog.bosses[boss.enemy ?? ""] ?? {};
  const name = capital(view.content("enemies", boss.enemy).name);
  const marks = phases.slice(1).map(({ from_percent }) => h("i", { style: { left: `${from_percent}%` } }));
  return plate(
    title ? `${name} · ${title}` : name,
    phases.length > 1 ? `Phase ${boss.phase}/${phases.length}` : `Level ${boss.level}`,
    P.HOSTILE,
    bar(health(boss), P.HOSTILE, hpText(boss), marks),
    h("p.advice", phases[boss.phase - 1]?.hint),
  );
}

/** @param {Holding} holding @param {number} now */
function holdingText(holding, now) {
  const { stance, safe_until_s, is_raided, defenders, reserve } = holding;
  const state =
    safe_until_s > now
      ? ` No raids for ${duration(safe_until_s - now)}.`
      : is_raided && stance !== "enemy"
        ? " Under attack!"
        : "";
  const guard = defenders
    ? `${counted(defenders, "defender")} left${reserve ? `, ${reserve} of them in reserve` : ""}.`
    : `No defenders.${stance === "enemy" ? " Walk into the flag." : ""}`;
  return `${STANCES[stance] ?? "Held"}: ${ownerOf(holding)}.${state} ${guard}`;
}

/** @param {Game} game @param {Entity} flag */
function holdingPlate({ view, worldTime }, flag) {
  const holding = holdingOf(view, flag);
  if (flag.owner && !holding) return null; // Its notice is on the way.
  const text = holding ? holdingText(holding, worldTime) : "Wild. Beat its guards, and walk into the flag.";
  return plate(
    view.holdings.get(flag.id)?.name ?? "Unclaimed holding",
    `Level ${flag.level}`,
    stanceColour(holding),
    h("p", text),
  );
}
