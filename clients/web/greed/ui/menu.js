// Lists that work alike with a finger, the mouse, keys and a gamepad.

import { h } from "../../common/ui/dom.js";
import { labelled } from "../../common/ui/fields.js";
import { P } from "../art/art.js";
import { card, summary } from "./inspector.js";
import { portrait, tone, withValues } from "./widgets.js";
import { number, titleOf } from "./wording.js";

/** @import { Colour } from "../art/art.js" */
/** @import { Subject } from "../art/pictures.js" */
/** @import { Game } from "../game.js" */
/** @import { Panel } from "./panels.js" */

/**
 * @typedef {object} Row
 * @property {string} label
 * @property {(() => unknown) | null} [act]
 * @property {string} [note] at its right
 * @property {string} [about] beneath its label
 * @property {Subject} [subject]
 * @property {Colour} [colour]
 * @property {string} [key] tells it from the others as the list changes, if its subject or its label does not
 * @property {number} [depth]
 *
 * @typedef {Row | false | null | undefined | 0 | ""} MaybeRow
 */

/** @param {Row} row */
function keyOf({ key, subject, label }) {
  return key ?? (subject ? String(subject.id) : label);
}

/** @param {MaybeRow[]} rows */
function present(rows) {
  return /** @type {Row[]} */ (rows.filter(Boolean));
}

/** @param {Game} game @param {MaybeRow[]} rows */
export function focusedRow(game, rows) {
  return present(rows).find((row) => keyOf(row) === game.focusedRow);
}

/** @param {Game} game @param {Subject} subject @param {Row["act"]} act @param {string} [note] @returns {Row} */
export function rowFor(game, subject, act, note) {
  return { label: titleOf(game.view, subject), act, note, subject, about: summary(game.view, subject) };
}

/** @param {Game} game @param {MaybeRow[]} rows */
export function list(game, rows, empty = "Nothing here.") {
  const elements = present(rows).map((row) => {
    const { label, act, note, about, subject, colour, depth } = row;
    const style = { ...tone(colour), ...(depth ? { "--depth": depth } : {}) };
    const onclick = () => {
      act?.();
      game.changed();
    };
    return h(
      act ? "button.row" : "div.row",
      act ? { key: keyOf(row), style, onclick } : { key: keyOf(row), style, tabindex: 0 },
      subject && portrait(game.view, subject),
      h("span.words", h("bdi.label", label), about && h("small", about)),
      note && h("span.note", note),
    );
  });
  return h("div.rows.scroll", elements.length ? elements : h("p.empty", empty));
}

/**
 * With a card for the row in focus, where the screen has room. `mayAsk` is false for things that the player
 * neither sees nor carries, such as a shop's.
 * @param {Game} game @param {MaybeRow[]} rows
 */
export function listWithCard(game, rows, empty = "Nothing here.", mayAsk = true) {
  const subject = game.isTouch ? null : focusedRow(game, rows)?.subject;
  return h(
    "div.split",
    list(game, rows, empty),
    !game.isTouch && h("aside.scroll", subject && "hp" in subject && card(game, subject, mayAsk)),
  );
}

/**
 * A short list that closes when a row is chosen.
 * @param {Game} game @param {string} title @param {MaybeRow[]} rows
 * @param {{text?: string, empty?: string, above?: () => Child, press?: Panel["press"]}} options @returns {Panel}
 */
export function popup(game, title, rows, { text, empty, above, press } = {}) {
  const closing = present(rows).map((row) => ({
    ...row,
    act:
      row.act &&
      (() => {
        game.close(panel);
        row.act?.();
      }),
  }));
  /** @type {Panel} */
  const panel = {
    kind: "popup",
    title,
    press,
    render: () => [text && h("p", text), above?.(), list(game, closing, empty)],
  };
  return panel;
}

/**
 * For what cannot be undone.
 * @param {Game} game @param {string} question @param {string} answer @param {() => unknown} act
 */
export function ask(game, question, answer, act, text = "") {
  game.open(
    popup(
      game,
      question,
      [
        { label: "Cancel", act() {} },
        { label: answer, act, colour: P.ORANGE },
      ],
      { text },
    ),
  );
}

/**
 * @param {Game} game @param {string} label @param {string} question @param {string} answer
 * @param {() => unknown} act @returns {Row}
 */
export function questionRow(game, label, question, answer, act, about = "") {
  return { label, about, act: () => ask(game, question, answer, act, about), colour: P.ORANGE };
}

/**
 * Asks for a line of text. It stays, with what was typed, until `send` has worked.
 * @param {Game} game @param {string} title @param {string} label
 * @param {(text: string) => Promise<boolean> | false} send
 * @param {Record<string, unknown>} attributes of the field
 */
export function prompt(game, title, label, send, attributes = {}) {
  let isSending = false;
  const onsubmit = withValues(async ({ text }) => {
    if (isSending) return;
    isSending = true;
    if (await send(text)) game.close(panel);
    isSending = false;
  });
  const input = () =>
    h("input", { name: "text", required: true, autocomplete: "off", dir: "auto", ...attributes });
  /** @type {Panel} */
  const panel = {
    kind: "popup form",
    title,
    render: () =>
      h(
        "form.stack.tight",
        { onsubmit },
        labelled(label, input()),
        h("button.primary", { type: "submit" }, "Send"),
      ),
  };
  game.open(panel);
}

/**
 * It offers some amounts, since a gamepad cannot type.
 * @param {Game} game @param {string} title @param {(amount: number) => Promise<boolean>} send
 * @param {number} most
 */
export function askNumber(game, title, send, most) {
  /** @param {string} text */
  function typed(text) {
    const digits = text.normalize("NFKC").replace(/[,\s]/g, "");
    if (/^\d{1,15}$/.test(digits)) return send(Number(digits));
    game.showError("that is not a whole number");
    return false;
  }
  const amounts = [...new Set([10, 100, 1000, Math.floor(most / 2), most])].filter(
    (each) => each > 0 && each <= most,
  );
  const rows = amounts
    .sort((one, other) => one - other)
    .map((each) => ({ label: number(each), act: () => send(each) }));
  const type = () => prompt(game, title, "Amount", typed, { inputmode: "numeric" });
  game.open(popup(game, title, [...rows, { label: "Type a number…", act: type }]));
}
