import { h } from "./dom.js";
import { iconButton } from "./icons.js";

/** @param {string} title @param {string} kind its class @param {Child[]} content */
export function openDialog(title, kind, ...content) {
  const close = iconButton("close", "Close", () => dialog.close());
  const header = h("header", h("h2", title), close);
  const dialog = h("dialog", { class: kind, "aria-label": title }, header, h("div.content", content));
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

export function closeDialogs() {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
}

/** @param {string} question @param {string} consequence @param {string} verb @param {() => void} act */
export function confirmFirst(question, consequence, verb, act) {
  const agree = () => {
    dialog.close();
    act();
  };
  const dialog = openDialog(
    question,
    "narrow",
    h("p", consequence),
    h(
      "div.actions",
      h("button", { onclick: () => dialog.close(), autofocus: true }, "Cancel"),
      h("button.danger", { onclick: agree }, verb),
    ),
  );
}
