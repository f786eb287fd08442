// A match in play, or over.

import { closeDialogs } from "../../common/ui/dialog.js";
import { h, patch } from "../../common/ui/dom.js";
import { chatBox } from "../pages/chat.js";
import { state } from "../state.js";
import { idleButton, tabs, topBar, turnButton } from "./bars.js";
import { openEnding } from "./ending.js";
import { inspector } from "./inspector.js";
import { armyOf } from "./lookups.js";
import { MapPanel } from "./map-panel.js";
import { playersPanel } from "./players.js";
import { ordersPanel, realmPanel } from "./realm.js";
import { headline, reportPanel } from "./report.js";
import { choose, closeSheet, selection } from "./selection.js";
import { hintBox, tutorialStep } from "./tutorial.js";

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
export function matchPage() {
  Object.assign(selection, { chosen: null, tab: "realm", isSheetOpen: false });
  const map = new MapPanel();
  const chat = chatBox();
  const [top, notes, panel] = [h("header.top"), h("div.notes"), h("div.panel")];
  const [nav, action, next] = [h("nav.tabs", { "aria-label": "Panels" }), h("div.action"), h("div.next")];
  const announcement = h("div.announcement", { role: "status" });
  const sheet = h("aside.sheet", sheetHandle(), panel, chat.element);
  const element = h("main.game", top, map.element, notes, announcement, next, nav, sheet, action);
  element.addEventListener("keydown", (event) => event.key === "Escape" && choose(null));
  let [turn, reportRead, linesRead] = [state.board?.turn, -1, state.chatLineCount];
  let hasShownEnding = false;

  /** @param {Board} board */
  function beginTurn(board) {
    const summary = headline(board);
    turn = board.turn;
    if (summary && selection.tab !== "chat") Object.assign(selection, { tab: "report", chosen: null });
    if (!board.ending) announcement.replaceChildren(h("p", h("b", `Turn ${turn}`), summary));
  }

  /** @param {Match} match @param {Board} board */
  function panelContent(match, board) {
    if (selection.tab === "orders") return ordersPanel();
    if (selection.tab === "report") return reportPanel(board, (region) => map.centreOn(region));
    if (selection.tab === "players") return playersPanel(match);
    return selection.chosen ? inspector(board, selection.chosen) : realmPanel(board);
  }

  /** @param {Match} match @param {Board} board */
  function showSheet(match, board) {
    const key = JSON.stringify([selection.tab, selection.chosen]);
    element.classList.toggle("open", selection.isSheetOpen);
    panel.hidden = selection.tab === "chat";
    chat.element.hidden = !panel.hidden;
    if (panel.hidden) chat.update();
    else patch(panel, h("div.scroll", { key }, panelContent(match, board)));
    const isSeen = sheet.offsetHeight > 0;
    if (isSeen && selection.tab === "chat") linesRead = state.chatLineCount;
    if (isSeen && selection.tab === "report") reportRead = board.turn;
    const eventCount = board.report.filter(({ kind }) => kind !== "income").length;
    patch(
      nav,
      tabs({
        orders: state.plan?.given.length,
        report: reportRead === board.turn ? 0 : eventCount,
        chat: state.chatLineCount - linesRead,
      }),
    );
  }

  return {
    element,
    close: () => map.close(),
    update() {
      const { match, board } = state;
      if (!match || !board) return;
      if (board.turn !== turn) beginTurn(board);
      if (board.ending && !hasShownEnding) Object.assign(selection, { tab: "report", chosen: null });
      if (selection.chosen?.kind === "army" && !armyOf(selection.chosen.id)) selection.chosen = null;
      element.dataset.tutorial = tutorialStep() ?? "";
      patch(top, topBar(match, board));
      patch(notes, hintBox());
      patch(next, idleButton(board));
      patch(action, turnButton(match, board));
      showSheet(match, board);
      map.update(board);
      if (board.ending && !hasShownEnding) {
        hasShownEnding = true;
        closeDialogs();
        openEnding(match, board.ending);
      }
    },
  };
}
