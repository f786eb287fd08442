import { passwordReminder } from "../../common/account/dialogs.js";
import { countdown } from "../../common/ui/countdown.js";
import { h, patch } from "../../common/ui/dom.js";
import { count, duration } from "../../common/ui/text.js";
import { addressOf } from "../router.js";
import { state } from "../state.js";
import { icon } from "../ui/icons.js";
import { backdrop } from "./backdrop.js";
import { openHosting } from "./host-dialog.js";
import { masthead } from "./masthead.js";

const RESULTS = { won: "Victory", lost: "Defeat", draw: "Draw" };

/** @param {Card} card */
function statusOf(card) {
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
    h("h3", card.title),
    h("p.dim", card.names.join(" · ")),
    h(
      "footer",
      h("span.tag", statusOf(card)),
      h("span.dim", card.state === "waiting" ? `${duration(card.turn_s)} a turn` : `Turn ${card.turn}`),
      card.state === "playing" && h("span.time", icon("clock"), countdown(state.lobbyAt, card.seconds_left)),
    ),
  );
}

/** @param {string} title @param {Card[] | undefined} cards @param {string} otherwise */
function cardSection(title, cards, otherwise) {
  const content = cards?.length
    ? h("div.matches", cards.map(matchCard))
    : h("p.empty", cards ? otherwise : "Looking…");
  return h("section", { key: title, "aria-label": title }, h("h2", title), content);
}

/** @returns {Page} */
export function lobbyPage() {
  const view = backdrop(true);
  const sections = h("div.column");
  const hero = h(
    "div.hero.sky",
    view.canvas,
    h(
      "div.column",
      h(
        "div.card",
        h("h1", "The isles are sinking"),
        h("p", "Take every castle before they do. Play friends, the computer, or both."),
        h("button.primary", { onclick: openHosting }, icon("flag"), "Host a match"),
      ),
    ),
  );
  return {
    element: h("div.page", masthead(), h("main", hero, sections)),
    close: () => view.close(),
    update() {
      const mine = state.lobby?.mine.toSorted((one, other) => +other.is_your_turn - +one.is_your_turn);
      const over = mine?.filter((card) => card.state === "over") ?? [];
      const open = state.lobby?.listed.filter((card) => !mine?.some((own) => own.id === card.id));
      patch(
        sections,
        passwordReminder(),
        cardSection(
          "Your matches",
          mine?.filter((card) => card.state !== "over"),
          "None yet. Host one, or open a friend's link.",
        ),
        cardSection("Open to all", open, "Nobody is looking for players just now."),
        over.length > 0 && cardSection("Finished", over, ""),
      );
    },
  };
}
