// The parts that the panels and the HUD are made of.

import { h } from "../../common/ui/dom.js";
import { health, raritiesOf } from "../../sdk/greed/index.js";
import { css, P } from "../art/art.js";
import { pictureElement, pictureOf, symbol } from "../art/pictures.js";

/** @import { View } from "../../sdk/greed/view.js" */
/** @import { Colour } from "../art/art.js" */
/** @import { Subject } from "../art/pictures.js" */

/**
 * An element's `style`, which gives it the colour that the stylesheets call --tone.
 * @param {Colour | undefined} colour
 */
export function tone(colour) {
  return colour ? { "--tone": css(colour) } : undefined;
}

/** @param {number} share @param {Colour} colour @param {Child[]} content */
export function bar(share, colour, ...content) {
  return h(
    "span.bar",
    { style: { ...tone(colour), "--share": Math.max(0, Math.min(1, share)).toFixed(3) } },
    content,
  );
}

/** @param {{hp: number, max_hp: number}} unit @param {Child[]} content */
export function healthBar(unit, ...content) {
  const share = health(unit);
  return bar(share, share > 0.55 ? P.MINT : share > 0.28 ? P.GOLD : P.RED, content);
}

/** @param {View} view @param {Subject} subject @param {Colour} [tint] */
export function portrait(view, subject, tint) {
  const isRare = raritiesOf(view, subject).length > 0;
  const kind = "item" in subject && subject.item ? "badge" : "";
  return h(
    "span.portrait",
    pictureElement(pictureOf(view, subject, tint), kind),
    isRare && pictureElement(symbol("rare", P.GOLD), "rare"),
  );
}

/**
 * @template {string} T
 * @param {T[]} names @param {T} chosen @param {(name: T) => void} choose @param {(name: T) => Child} show
 */
export function tabs(names, chosen, choose, show = (name) => name) {
  return h(
    "div.tabs",
    { role: "tablist" },
    names.map((name) => {
      const isChosen = name === chosen;
      return h(
        "button",
        {
          role: "tab",
          key: name,
          "aria-selected": isChosen,
          tabindex: isChosen ? 0 : -1,
          onclick: () => choose(name),
        },
        show(name),
      );
    }),
  );
}

/**
 * The one beside it, for the controls `left` and `right`.
 * @template T
 * @param {T[]} all @param {T} chosen @param {string} control
 */
export function beside(all, chosen, control) {
  const step = { left: -1, right: 1 }[control];
  return step && all.at((all.indexOf(chosen) + step) % all.length);
}

/**
 * A form's handler, which is given its fields' values.
 * @param {(values: Record<string, string>, form: HTMLFormElement) => void} act
 */
export function withValues(act) {
  return (/** @type {SubmitEvent} */ event) => {
    event.preventDefault();
    const form = /** @type {HTMLFormElement} */ (event.currentTarget);
    act(
      Object.fromEntries([...new FormData(form)].map(([name, value]) => [name, String(value).trim()])),
      form,
    );
  };
}
