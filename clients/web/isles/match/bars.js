// The bar over the map, and the controls beside it.

import { countdown } from "../../common/ui/countdown.js";
import { h } from "../../common/ui/dom.js";
import { iconButton } from "../../common/ui/icons.js";
import { capital, count } from "../../common/ui/text.js";
import { lobbyLink } from "../pages/masthead.js";
import { openRules } from "../pages/rules.js";
import { sendCommand } from "../session.js";
import { isMyMove, isPlaying, mySeat, raceOf, state } from "../state.js";
import { icon } from "../ui/icons.js";
import { GOODS, goodIcon, goodName } from "../ui/widgets.js";
import { openEnding } from "./ending.js";
import { isMine } from "./lookups.js";
import { isIdle } from "./offers.js";
import { choose, isChosen, openTab, selection } from "./selection.js";
import { endTutorial } from "./tutorial.js";

/** @import { Tab } from "./selection.js" */

/** @type {[Tab, import("../ui/icons.js").IconName][]} */
const TABS = [
  ["realm", "castle"],
  ["orders", "orders"],
  ["report", "report"],
  ["players", "people"],
  ["chat", "chat"],
];

/** @param {Board} board */
function purse(board) {
  const sphere = raceOf(mySeat()?.race ?? null)?.sphere;
  const amounts = GOODS.map((good) => {
    const [held, income] = [board.purse[good] ?? 0, board.income[good] ?? 0];
    const left = state.plan ? (state.plan.left[good] ?? 0) : held;
    const title = `${capital(goodName(good))}: ${left} left to spend of ${held}, and ${income} more each turn`;
    const isIdle = !held && !income && good !== "gold" && good !== sphere;
    return h(
      "span.amount",
      { title, "data-good": good, class: isIdle ? "idle" : left < held && "spent" },
      goodIcon(good),
      h("b", left),
      income > 0 && h("small", `+${income}`),
    );
  });
  return h("div.purse", { role: "group", "aria-label": "Left to spend" }, amounts);
}

/** @param {Match} match @param {Board} board */
export function topBar(match, board) {
  const season = board.is_winter ? "winter" : "summer";
  return [
    lobbyLink(),
    h(
      "div.grow",
      h("h1", match.title),
      h(
        "p.turn",
        h("b", `Turn ${board.turn}`),
        h("span", `of ${match.settings.turn_limit}`),
        match.settings.seasons && [icon(season), h("span.season", capital(season))],
      ),
    ),
    isPlaying() && purse(board),
    match.state === "playing" &&
      h(
        "span.time",
        { title: "Until the turn ends" },
        icon("clock"),
        countdown(state.matchAt, match.seconds_left),
      ),
    iconButton("book", "Rules", openRules),
  ];
}

/** @param {Partial<Record<Tab, number>>} badges */
export function tabs(badges) {
  return TABS.map(([tab, picture]) =>
    h(
      "button",
      { "aria-pressed": selection.tab === tab, "aria-label": capital(tab), onclick: () => openTab(tab) },
      icon(picture),
      h("span", capital(tab)),
      badges[tab] ? h("span.badge", badges[tab]) : null,
    ),
  );
}

/** Goes through the armies that have nothing to do. @param {Board} board */
export function idleButton(board) {
  const idle = isMyMove() ? board.armies.filter(isMine).filter(isIdle) : [];
  const next = idle[(idle.findIndex((army) => isChosen("army", army.id)) + 1) % idle.length];
  if (!next || isChosen("army", next.id)) return null;
  return h(
    "button",
    { title: "Next idle army", onclick: () => choose({ kind: "army", id: next.id }) },
    `${idle.length} idle`,
    icon("move"),
  );
}

/** @param {Match} match @param {Board} board */
export function turnButton(match, { ending, turn }) {
  if (ending)
    return h("button.primary", { onclick: () => openEnding(match, ending) }, icon("crown"), "Result");
  if (!isPlaying()) return h("p.tag.out", { role: "status" }, "You are out. The others fight on.");
  const isReady = !isMyMove();
  const awaited = match.seats.filter((seat) => !seat.is_ready && !seat.is_out).map((seat) => seat.name);
  const orders = state.plan?.given.length ?? 0;
  const given = orders ? count(orders, "order") : "No orders yet";
  /** @param {MouseEvent} event */
  function onclick(event) {
    // Against computers a turn ends at once, so a double click would throw the next one away.
    if (event.detail === 2) return;
    endTutorial();
    sendCommand({ do: "ready", turn, ready: !isReady });
  }
  return h(
    "button.ready",
    { class: !isReady && "primary", "aria-pressed": isReady, "aria-label": "Ready", onclick },
    h("b", isReady && icon("check"), "Ready"),
    h("small", isReady ? `Waiting for ${awaited.join(", ") || "the turn"}` : given),
  );
}
