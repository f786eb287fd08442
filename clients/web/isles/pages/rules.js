import { openDialog } from "../../common/ui/dialog.js";
import { h, patch } from "../../common/ui/dom.js";
import { capital, count } from "../../common/ui/text.js";
import { state } from "../state.js";
import { icon } from "../ui/icons.js";
import { goods, SPHERES } from "../ui/widgets.js";
import { raceSheet } from "./races.js";

const CONTROLS = [
  "Drag the map to move it, and pinch or scroll to zoom. The arrow keys, + and − do the same.",
  "Choose an army or a castle to see its orders. A chosen army shows a marker over each place that it can march to, with its chance to win there.",
  "The Realm panel has every castle's orders in one list, and the button on the map goes through your idle armies.",
  "Any order can be undone until the turn ends.",
];

/** @param {[string, string[]]} rule */
function passage([heading, paragraphs]) {
  return [h("h3", heading), paragraphs.map((text) => h("p", text))];
}

/** @param {SpellEntry} spell */
function spellEntry({ name, text, sphere, mana, on, cooldown }) {
  const use = `On ${on === "army" ? "an army" : "a castle"}. Cooldown: ${count(cooldown, "turn")}.`;
  return h("div.entry", h("h4", name, goods({ [sphere]: mana })), h("p", text), h("p.dim", use));
}

/** @param {ArtifactEntry} artifact */
function artifactEntry({ name, text }) {
  return h("div.entry", h("h4", name, icon("artifact")), h("p", text));
}

/** @type {Record<string, (catalog: Catalog) => Child>} */
const CHAPTERS = {
  Rules: ({ rules }) => h("div.prose", rules.map(passage), passage(["Controls", CONTROLS])),
  Races: ({ races }) => h("div.entries", races.map(raceSheet)),
  Spells: ({ spells }) =>
    SPHERES.map((sphere) => [
      h("h3", `${capital(sphere)} sphere`),
      h("div.entries", spells.filter((spell) => spell.sphere === sphere).map(spellEntry)),
    ]),
  Artifacts: ({ artifacts }) => h("div.entries", artifacts.map(artifactEntry)),
};

export function openRules() {
  const tabs = h("div.segments");
  const body = h("div.chapter", { tabindex: 0 });
  /** @param {string} open */
  function show(open) {
    const tab = (/** @type {string} */ name) =>
      h("button", { "aria-pressed": name === open, onclick: () => show(name) }, name);
    patch(tabs, Object.keys(CHAPTERS).map(tab));
    patch(body, CHAPTERS[open](state.catalog));
    body.scrollTop = 0;
  }
  show("Rules");
  openDialog("How to play", "wide manual", tabs, body);
}
