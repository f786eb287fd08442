import { addressOf } from "../server.js";
import { state } from "../state.js";
import { countdown } from "../ui/clock.js";
import { h, patch } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { count, duration } from "../ui/words.js";
import { passwordReminder } from "./account.js";
import { backdrop } from "./backdrop.js";
import { openHosting } from "./hosting.js";
import { masthead } from "./masthead.js";

const RESULTS = { won: "Victory", lost: "Defeat", draw: "Draw" };

/** @param {Card} card */
function standing(card) {
  if (card.result) return RESULTS[card.result];
  if (card.state === "over") return "Over";
  if (card.state === "waiting")
    return card.free_seats ? count(card.free_seats, "free seat") : "Ready to start";
  if (card.is_your_turn) return "Your move";
  return card.waiting_for.length ? `Waiting for ${card.waiting_for.join(", ")}` : "Under way";
}

/** @param {Card} card */
function matchCard(card) {
  return h(
    "a.match",
    { key: card.id, href: addressOf(card.id), class: card.is_your_turn ? "due" : card.result },
    h("h3", {}, card.title),
    h("p.dim", {}, card.names.join(" · ")),
    h(
      "footer",
      {},
      h("span.tag", {}, standing(card)),
      h("span.dim", {}, card.state === "waiting" ? `${duration(card.turn_s)} a turn` : `Turn ${card.turn}`),
      card.state === "playing" &&
        h("span.time", {}, icon("clock"), countdown(state.lobbyAt, card.seconds_left)),
    ),
  );
}

/** @param {string} title @param {Card[] | undefined} cards @param {string} otherwise */
function shelf(title, cards, otherwise) {
  const content = cards?.length
    ? h("div.matches", {}, cards.map(matchCard))
    : h("p.empty", {}, cards ? otherwise : "Looking…");
  return h("section", { key: title, "aria-label": title }, h("h2", {}, title), content);
}

/** @returns {Page} */
export function lobbyPage() {
  const view = backdrop(true);
  const shelves = h("div.column");
  const hero = h(
    "div.hero.sky",
    {},
    view.canvas,
    h(
      "div.column",
      {},
      h(
        "div.card",
        {},
        h("h1", {}, "The isles are sinking"),
        h("p", {}, "Take every castle before they do. Play friends, the computer, or both."),
        h("button.primary", { onclick: openHosting }, icon("flag"), "Host a match"),
      ),
    ),
  );
  return {
    element: h("div.page", {}, masthead(), h("main", {}, hero, shelves)),
    close: () => view.close(),
    update() {
      const mine = state.lobby?.mine.toSorted((one, other) => +other.is_your_turn - +one.is_your_turn);
      const over = mine?.filter((card) => card.state === "over") ?? [];
      const open = state.lobby?.listed.filter((card) => !mine?.some((own) => own.id === card.id));
      patch(
        shelves,
        passwordReminder(),
        shelf(
          "Your matches",
          mine?.filter((card) => card.state !== "over"),
          "None yet. Host one, or open a friend's link.",
        ),
        shelf("Open to all", open, "Nobody is looking for players just now."),
        over.length > 0 && shelf("Finished", over, ""),
      );
    },
  };
}
