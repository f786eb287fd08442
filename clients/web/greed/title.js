// The pages around a login: before it, while it is made, and after it has ended.

import { loginForm, reconnectForm } from "../common/account/login-form.js";
import { h } from "../common/ui/dom.js";
import { sentence } from "../common/ui/text.js";
import { invitationInAddress } from "./invitation.js";

/** @param {Child[]} content */
function titlePage(...content) {
  const cover = h("img", { src: "greed/generated/cover.png", alt: "" });
  const card = h("div.stack", h("h1", "GREED"), content, h("a.others", { href: "./" }, "All games"));
  return { element: h("main.title", cover, card), update() {} };
}

/** @returns {Page} */
export function waitingPage() {
  return {
    element: h("main.waiting", h("span.spinner", { role: "img", "aria-label": "Loading" })),
    update() {},
  };
}

/** @returns {Page} */
export function loginPage() {
  const { content, update } = loginForm();
  const pitch = invitationInAddress()
    ? "A friend has invited you. Choose a name, and you start beside them."
    : "Your mech carries an army, and time waits for your move.";
  const { element } = titlePage(h("p.pitch", pitch), content);
  // A phone's keyboard would hide the page.
  if (matchMedia("(pointer: fine)").matches) queueMicrotask(() => element.querySelector("input")?.focus());
  return { element, update };
}

/** @returns {Page} */
export function endedPage() {
  return titlePage(reconnectForm());
}

/** @param {string} reason @returns {Page} */
export function failedPage(reason) {
  return titlePage(
    h("p.pitch", { role: "alert" }, `The game could not start. ${sentence(reason)}`),
    h("button.primary", { onclick: () => location.reload() }, "Try again"),
  );
}
