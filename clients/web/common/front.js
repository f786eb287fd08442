// The front page. A game's card may name, as `data-fragment`, the start of those links to `/` that are its own.

import { syncCookies } from "./account/cookies.js";
import { adoptOldToken, usableKeys } from "./account/login-keys.js";
import { byId, h, patch } from "./ui/dom.js";

/** @type {HTMLAnchorElement[]} */
const cards = [...document.querySelectorAll("a.game")].filter((each) => each instanceof HTMLAnchorElement);

function forward() {
  const named = cards.find(({ dataset }) => dataset.fragment && location.hash.startsWith(dataset.fragment));
  const card = named ?? (cards.length === 1 ? cards[0] : null);
  if (card) location.replace(card.href + location.hash);
  return Boolean(card);
}

function showAccount() {
  const name = usableKeys().find(({ status }) => status === "good")?.name;
  if (name) patch(byId("account"), "Welcome back, ", h("bdi", name), ". Choose a game.");
}

addEventListener("hashchange", forward);
if (!forward()) {
  adoptOldToken();
  showAccount();
  syncCookies().then(showAccount);
}
