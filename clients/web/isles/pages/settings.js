// The host's settings: as a form, and in words.

import { h } from "../../common/ui/dom.js";
import { labelled, labelledSwitch } from "../../common/ui/fields.js";
import { capital, count, duration } from "../../common/ui/text.js";
import { TURN_LENGTHS } from "../ui/text.js";
import { facts } from "../ui/widgets.js";

/** @type {Settings} */
const DEFAULTS = {
  seats: 2,
  size: "medium",
  seed: null,
  height: "random",
  resources: "medium",
  recruit_delay: 2,
  undead: true,
  fog: true,
  seasons: true,
  season_delay: 6,
  dice: true,
  turn_s: 300,
  turn_limit: 150,
  listed: false,
};

export function settingsForm() {
  const settings = { ...DEFAULTS };
  /** @param {keyof Settings} key @param {(field: HTMLInputElement) => unknown} read */
  const keep = (key, read) => (/** @type {{target: HTMLInputElement}} */ event) =>
    Object.assign(settings, { [key]: read(event.target) });

  /** @param {keyof Settings} key @param {string} label @param {any[]} values @param {(value: any) => string} name */
  function choice(key, label, values, name = capital) {
    const options = values.map((value) => h("option", { selected: value === DEFAULTS[key] }, name(value)));
    const onchange = keep(key, (field) => values.find((value) => name(value) === field.value));
    return labelled(label, h("select", { name: key, onchange }, options));
  }

  /** @param {keyof Settings} key @param {string} label @param {number} min @param {number} max */
  function number(key, label, min, max) {
    const oninput = keep(key, (field) => (field.value === "" ? null : field.valueAsNumber));
    const emptiness = DEFAULTS[key] === null ? { placeholder: "Random" } : { required: true };
    const attributes = { name: key, type: "number", min, max, value: DEFAULTS[key], oninput };
    return labelled(label, h("input", { ...attributes, ...emptiness }));
  }

  /** @param {keyof Settings} key @param {string} label @param {string} hint */
  function flag(key, label, hint) {
    const onchange = keep(key, (field) => field.checked);
    const box = h("input", { name: key, type: "checkbox", checked: DEFAULTS[key], onchange });
    return labelledSwitch(label, hint, box);
  }

  const basic = [
    choice("seats", "Players", [2, 3, 4, 5, 6, 7, 8], String),
    choice("size", "Map size", ["small", "medium", "large"]),
    choice("turn_s", "Turn length", TURN_LENGTHS, duration),
  ];
  const more = [
    choice("height", "Starting height", ["low", "medium", "high", "random"]),
    choice("resources", "Resources", ["low", "medium", "high"]),
    number("recruit_delay", "Turns between recruits", 1, 10),
    number("season_delay", "Season delay", 1, 50),
    number("turn_limit", "Turn limit", 5, 1000),
    number("seed", "Seed", 0, 2 ** 31 - 1),
    flag("undead", "Undead", "They rise where many have died"),
    flag("fog", "Fog", "The map must be explored"),
    flag("seasons", "Seasons", "Winter is poor and slow"),
    flag("dice", "Battle dice", "A roll is added to initiative"),
    flag("listed", "Open to all", "Shown in everyone's lobby"),
  ];
  return { settings, basic, more };
}

/** @param {Settings} settings */
export function settingsInWords(settings) {
  const { size, height, resources, seed } = settings;
  const onOff = (/** @type {boolean} */ isOn) => (isOn ? "On" : "Off");
  return facts([
    ["Map", `${capital(size)}, ${height} height, ${resources} resources`],
    ["Turns", `${duration(settings.turn_s)} each, at most ${settings.turn_limit}`],
    ["Recruits", `Every ${count(settings.recruit_delay, "turn")}`],
    [
      "Seasons",
      settings.seasons ? `Last ${count(settings.season_delay, "turn")} and a roll of the die` : "Off",
    ],
    ["Undead", onOff(settings.undead)],
    ["Fog", onOff(settings.fog)],
    ["Dice", onOff(settings.dice)],
    ["Seed", seed === null ? "Random" : String(seed)],
    ["Joining", settings.listed ? "Open to all" : "By link"],
  ]);
}
