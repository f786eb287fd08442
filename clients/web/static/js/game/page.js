// A match in play, or over.

import { chatBox } from "../pages/chat.js";
import { state } from "../state.js";
import { closeDialogs } from "../ui/dialog.js";
import { h, patch } from "../ui/dom.js";
import { idleButton, tabs, topBar, turnButton } from "./bars.js";
import { coach, lesson } from "./coach.js";
import { armyOf, choose, closeSheet, desk } from "./desk.js";
import { openEnding } from "./ending.js";
import { Field } from "./field.js";
import { inspector } from "./inspector.js";
import { playersPanel } from "./players.js";
import { ordersPanel, realmPanel } from "./realm.js";
import { headline, reportPanel } from "./report.js";

const SWIPE = 24;

/** Puts the sheet away, by a tap or a pull. */
function sheetHandle() {
  const handle = h("button.handle", { "aria-label": "Hide panel", onclick: closeSheet });
  let from = 0;
  handle.addEventListener("pointerdown", (event) => {
    from = event.clientY;
  });
  handle.addEventListener("pointermove", (event) => {
    if (event.buttons && event.clientY - from > SWIPE) closeSheet();
  });
  return handle;
}

/** @returns {Page} */
export function gamePage() {
  Object.assign(desk, { chosen: null, tab: "realm", isSheetOpen: false });
  const field = new Field();
  const chat = chatBox();
  const [top, notes, panel] = [h("header.top"), h("div.notes"), h("div.panel")];
  const [nav, action, next] = [h("nav.tabs", { "aria-label": "Panels" }), h("div.action"), h("div.next")];
  const herald = h("div.herald", { role: "status" });
  const sheet = h("aside.sheet", {}, sheetHandle(), panel, chat.element);
  const element = h("main.game", {}, top, field.element, notes, herald, next, nav, sheet, action);
  element.addEventListener("keydown", (event) => event.key === "Escape" && choose(null));
  let [turn, reportRead, linesRead] = [state.board?.turn, -1, state.linesHeard];
  let hasShownEnding = false;

  /** @param {Board} board */
  function beginTurn(board) {
    const news = headline(board);
    turn = board.turn;
    if (news && desk.tab !== "chat") Object.assign(desk, { tab: "report", chosen: null });
    if (!board.ending) herald.replaceChildren(h("p", {}, h("b", {}, `Turn ${turn}`), news));
  }

  /** @param {Match} match @param {Board} board */
  function panelContent(match, board) {
    if (desk.tab === "orders") return ordersPanel();
    if (desk.tab === "report") return reportPanel(board, (region) => field.look(region));
    if (desk.tab === "players") return playersPanel(match);
    return desk.chosen ? inspector(board, desk.chosen) : realmPanel(board);
  }

  /** @param {Match} match @param {Board} board */
  function showSheet(match, board) {
    const key = JSON.stringify([desk.tab, desk.chosen]);
    element.classList.toggle("open", desk.isSheetOpen);
    panel.hidden = desk.tab === "chat";
    chat.element.hidden = !panel.hidden;
    if (panel.hidden) chat.update();
    else patch(panel, h("div.scroll", { key }, panelContent(match, board)));
    const isSeen = sheet.offsetHeight > 0;
    if (isSeen && desk.tab === "chat") linesRead = state.linesHeard;
    if (isSeen && desk.tab === "report") reportRead = board.turn;
    const news = board.report.filter(({ kind }) => kind !== "income").length;
    patch(
      nav,
      tabs({
        orders: state.plan?.given.length,
        report: reportRead === board.turn ? 0 : news,
        chat: state.linesHeard - linesRead,
      }),
    );
  }

  return {
    element,
    close: () => field.close(),
    update() {
      const { match, board } = state;
      if (!match || !board) return;
      if (board.turn !== turn) beginTurn(board);
      if (board.ending && !hasShownEnding) Object.assign(desk, { tab: "report", chosen: null });
      if (desk.chosen?.kind === "army" && !armyOf(desk.chosen.id)) desk.chosen = null;
      element.dataset.lesson = lesson() ?? "";
      patch(top, topBar(match, board));
      patch(notes, coach());
      patch(next, idleButton(board));
      patch(action, turnButton(match, board));
      showSheet(match, board);
      field.update(board);
      if (board.ending && !hasShownEnding) {
        hasShownEnding = true;
        closeDialogs();
        openEnding(match, board.ending);
      }
    },
  };
}
