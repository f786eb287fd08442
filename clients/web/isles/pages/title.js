// The pages around a login: before it, while it is made, and after it has ended.

import { loginForm, reconnectForm } from "../../common/account/login-form.js";
import { h } from "../../common/ui/dom.js";
import { matchInAddress } from "../router.js";
import { backdrop } from "./backdrop.js";

/** @param {Child[]} content */
function titlePage(...content) {
  const view = backdrop();
  const title = h("h1.logo", "Isles ", h("small", "of"), " Drought");
  const element = h("main.title.sky", view.canvas, h("div.card", title, content));
  return { element, update() {}, close: () => view.close() };
}

/** @returns {Page} */
export function waitingPage() {
  return {
    element: h("main.waiting.sky", h("span.spinner", { role: "img", "aria-label": "Loading" })),
    update() {},
  };
}

/** @returns {Page} */
export function loginPage() {
  const { content, update } = loginForm();
  const pitch = matchInAddress()
    ? "You are invited to a match. Choose a name to go there."
    : "A slow war for the last mana of the sky. Every harvest sinks the ground you stand on.";
  return { ...titlePage(h("p.pitch", pitch), content), update };
}

/** @returns {Page} */
export function endedPage() {
  return titlePage(reconnectForm());
}
