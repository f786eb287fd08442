// Countdowns. They tick by themselves, so that nothing else is redrawn each second.

import { h } from "./dom.js";

const URGENT_S = 10;

/** @param {HTMLElement} element */
function show(element) {
  const left = Math.max(0, Math.ceil((Number(element.dataset.until) - Date.now()) / 1000));
  const minutes = Math.floor(left / 60);
  const text =
    minutes >= 60
      ? `${Math.floor(minutes / 60)}h ${minutes % 60}m`
      : `${minutes}:${String(left % 60).padStart(2, "0")}`;
  if (element.textContent !== text) element.textContent = text;
  element.classList.toggle("urgent", left <= URGENT_S);
  return element;
}

/** @param {number} receivedAt when the server said so @param {number} secondsLeft */
export function countdown(receivedAt, secondsLeft) {
  return show(h("span.countdown", { role: "timer", "data-until": receivedAt + secondsLeft * 1000 }));
}

export function startClocks() {
  let timer = 0;
  function tick() {
    clearTimeout(timer);
    if (document.hidden) return;
    for (const element of document.querySelectorAll("span.countdown"))
      show(/** @type {HTMLElement} */ (element));
    timer = setTimeout(tick, 1000);
  }
  document.addEventListener("visibilitychange", tick);
  tick();
}
