// The game on the screen. It draws only while something changes, so a paused game costs next to nothing.

import { h } from "../common/ui/dom.js";
import { closeEnemies } from "../sdk/greed/index.js";
import { P } from "./art/art.js";
import { wakeSpeaker } from "./art/speaker.js";
import { EventLog } from "./event-log.js";
import { Game } from "./game.js";
import { Controls } from "./input/controls.js";
import { listenToGamepads, listenToKeys } from "./input/keyboard.js";
import { listenToLand } from "./input/pointer.js";
import { MAX_FRAME_STEP_S } from "./limits.js";
import { Memory } from "./memory.js";
import { preferences } from "./preferences.js";
import { Renderer } from "./render/renderer.js";
import { showEvent } from "./scene/events.js";
import { Travel } from "./travel.js";
import { reportsPanel } from "./ui/estate.js";
import { holdingPanel } from "./ui/holding.js";
import { Hud } from "./ui/hud.js";
import { markGround, Overlay } from "./ui/overlay.js";
import { PanelLayer } from "./ui/panels.js";
import { followInvitation, invitationPanel } from "./ui/party.js";
import { dialoguePanel, shopPanel } from "./ui/town.js";
import { tradePanel } from "./ui/trade.js";

/** @import { Notice } from "../sdk/greed/notices.js" */
/** @import { GreedSession } from "../sdk/greed/session.js" */
/** @import { Panel } from "./ui/panels.js" */
/** @typedef {{message: string, closes_in_s: number | null}} Countdown */
/** @typedef {{notices: Notice[], countdowns: Countdown[]}} Missed */

// Between two updates of the panels that the player did not cause, and while only clocks change them.
const [REFRESH_MS, TICK_MS] = [100, 500];
// So long without a turn, and news may interrupt even a fight.
const PAUSE_S = 5;

export class Screen {
  #stopper = new AbortController();
  #picture = h("canvas.picture");
  #renderer = new Renderer(this.#picture);
  #game;
  #layer;
  #controls;
  #hud;
  #overlay;
  #eventLog;
  #memory;
  #travel;
  #frame = 0;
  #drawnAt = 0;
  #wakeTimer = 0;
  #refreshTimer = 0;
  #refreshDueAt = Number.POSITIVE_INFINITY;
  #refreshedAt = performance.now();
  #isSceneStale = true;
  #wasCovered = false;
  #deaths;
  /** When the turn began that opened the last shop. */
  #shoppedAt = Number.NaN;
  #newestReport = "";
  #areReportsDue = false;

  /** The session must have had its first snapshot. @param {GreedSession} session @param {Missed} missed */
  constructor(session, missed) {
    const game = new Game(session, () => this.#changed());
    this.#game = game;
    this.#layer = new PanelLayer(game);
    this.#controls = new Controls(game, this.#layer);
    this.#hud = new Hud(game, this.#controls);
    this.#overlay = new Overlay(game);
    this.#eventLog = new EventLog(game);
    this.#memory = new Memory(game);
    this.#travel = new Travel(game);
    this.#deaths = game.view.me.deaths;
    const land = h(
      "div.land",
      { role: "img", "aria-label": "The land round your mech" },
      this.#picture,
      this.#overlay.canvas,
    );
    this.element = h("main.game", land, this.#hud.element, this.#layer.element, this.#hud.toast);
    listenToLand(land, game, this.#controls);
    this.#listen();
    for (const notice of missed.notices) this.#onNotice(notice);
    for (const countdown of missed.countdowns) this.#onCountdown(countdown);
    game.motd = session.motd ? { text: session.motd, at: game.logClock } : null;
    followInvitation(game);
    this.#changed();
  }

  get game() {
    return this.#game;
  }

  update() {
    this.#changed();
  }

  close() {
    this.#stopper.abort();
    this.#game.close();
    cancelAnimationFrame(this.#frame);
    clearTimeout(this.#wakeTimer);
    clearTimeout(this.#refreshTimer);
    this.#renderer.close();
  }

  #listen() {
    const [game, { signal }] = [this.#game, this.#stopper];
    const { session } = game;
    const stops = [
      session.on("notice", (notice) => this.#onNotice(notice)),
      session.on("event", (event) => {
        this.#eventLog.onEvent(event);
        if (!document.hidden) showEvent(game.scene, event, game.now);
      }),
      session.on("countdown", (countdown) => this.#onCountdown(countdown)),
      session.on("update", () => this.#onUpdate()),
      session.on("lost", () => this.#controls.release()),
    ];
    signal.addEventListener("abort", () => stops.map((stop) => stop()));
    listenToKeys(game, this.#controls, signal);
    listenToGamepads(this.#controls, signal);
    addEventListener("resize", () => this.#changed(), { signal });
    addEventListener("hashchange", () => followInvitation(game), { signal });
    this.#picture.addEventListener("webglcontextrestored", () => this.#changed());
    // Whoever comes back to the page should find the mech standing still.
    const onVisibility = () => Object.assign(game, { destination: null }).changed();
    document.addEventListener("visibilitychange", onVisibility, { signal });
    addEventListener(
      "pointerdown",
      ({ pointerType }) => Object.assign(game, { isTouch: pointerType !== "mouse" }),
      { signal, capture: true },
    );
    // What the player does shows at once, so that the next key or tap finds it there.
    for (const type of ["keydown", "pointerup", "click", "submit", "contextmenu"])
      addEventListener(type, () => this.#refreshNow(), { signal });
    for (const type of ["keydown", "pointerup"]) addEventListener(type, wakeSpeaker, { signal });
    this.element.addEventListener("contextmenu", (event) => {
      if (event.target instanceof HTMLInputElement) return;
      event.preventDefault();
      if (!game.isTouch && game.top) this.#controls.press("back");
    });
  }

  /** @param {Notice} notice */
  #onNotice(notice) {
    const game = this.#game;
    const { view, prediction } = game;
    this.#eventLog.onNotice(notice);
    for (const panel of game.panels) panel.onNotice?.(notice);
    if ("now_s" in notice) game.clockOffset = notice.now_s - Date.now() / 1000;
    if (notice.type === "remembered") {
      this.#memory.recall();
    } else if (notice.type === "dialogue" && view.dialogue === notice) {
      this.#replacePanels(dialoguePanel(game, notice));
    } else if (notice.type === "shop" && this.#shoppedAt !== prediction.beganAt) {
      // A shop is sent again after each sale, perhaps when the player has already left it.
      this.#shoppedAt = prediction.beganAt;
      this.#replacePanels(shopPanel(game));
    } else if (notice.type === "trade" && ["asking", "open"].includes(notice.state)) {
      if (!game.panels.some(({ kind }) => kind === "trade")) this.#replacePanels(tradePanel(game));
    } else if (notice.type === "holding" && notice.is_bumped && notice.management) {
      this.#replacePanels(holdingPanel(game, notice, notice.management));
    } else if (notice.type === "invitation_code") {
      game.open(invitationPanel(game, notice));
    } else if (notice.type === "estate") {
      game.markStale("askMap");
      const newest = notice.unread ? JSON.stringify(notice.reports[0]) : this.#newestReport;
      this.#areReportsDue ||= newest !== this.#newestReport;
      this.#newestReport = newest;
    }
  }

  /** @param {Countdown} countdown */
  #onCountdown({ closes_in_s, message }) {
    const game = this.#game;
    game.closesAt = game.now + (closes_in_s ?? Number.POSITIVE_INFINITY);
    game.logLine(message, P.ORANGE);
  }

  /** @param {Panel} panel */
  #replacePanels(panel) {
    this.#game.close();
    this.#game.destination = this.#game.cursor = null;
    this.#game.open(panel);
  }

  #onUpdate() {
    const game = this.#game;
    if (this.#deaths !== game.view.me.deaths || !game.view.me.hp) {
      this.#deaths = game.view.me.deaths;
      this.#controls.stun();
      game.destination = game.voice = null;
      if (game.top?.kind !== "chat") game.close();
    }
    this.#eventLog.update();
    this.#changed();
  }

  #changed() {
    if (this.#stopper.signal.aborted) return;
    this.#isSceneStale = true;
    this.#requestFrame();
    this.#refreshAt(this.#refreshedAt + REFRESH_MS);
  }

  /** @param {number} time */
  #refreshAt(time) {
    if (time >= this.#refreshDueAt) return;
    clearTimeout(this.#refreshTimer);
    this.#refreshDueAt = time;
    this.#refreshTimer = setTimeout(() => this.#refresh(), time - performance.now());
  }

  #refreshNow() {
    if (this.#layer.isStale) this.#refresh();
    else this.#refreshAt(performance.now());
  }

  #lookAtView() {
    const { scene, now, prediction } = this.#game;
    if (!this.#isSceneStale) return;
    this.#isSceneStale = false;
    scene.camera.isSlanted = preferences.isSlanted;
    scene.look(now, prediction.place);
  }

  /** Brings the panels and the rest of the HTML up to date. */
  #refresh() {
    const [game, now] = [this.#game, performance.now()];
    if (!this.#wasCovered) game.logClock += (now - this.#refreshedAt) / 1000;
    clearTimeout(this.#refreshTimer);
    [this.#refreshedAt, this.#refreshDueAt] = [now, Number.POSITIVE_INFINITY];
    for (const panel of [...game.panels]) if (panel.isOpen?.() === false) game.close(panel);
    this.#lookAtView();
    this.#showReports();
    this.#eventLog.update();
    this.#memory.update();
    this.#wasCovered = game.panels.length > 0;
    this.element.classList.toggle("touch", game.isTouch);
    const hasClocks = this.#hud.render();
    this.#layer.render();
    const area = this.#layer.clearArea(this.#hud.clearArea());
    if (String(Object.values(area)) !== String(Object.values(game.scene.camera.area))) this.#requestFrame();
    game.scene.camera.area = area;
    if (hasClocks || game.panels.length || this.#areReportsDue) this.#refreshAt(now + TICK_MS);
  }

  /** Once a panel that the player did not ask for would be in nobody's way. */
  #showReports() {
    const game = this.#game;
    if (!this.#areReportsDue || game.top) return;
    if (game.now - game.prediction.beganAt < PAUSE_S && closeEnemies(game.view).length) return;
    this.#areReportsDue = false;
    if (game.view.estate.unread) this.#replacePanels(reportsPanel(game));
  }

  #requestFrame() {
    this.#frame ||= requestAnimationFrame(() => this.#draw());
  }

  #draw() {
    const game = this.#game;
    const { scene, now } = game;
    const { camera } = scene;
    // After a rest, the first frame is as long as any other.
    const seconds = Math.min(this.#drawnAt ? now - this.#drawnAt : 1 / 60, MAX_FRAME_STEP_S);
    this.#controls.update();
    this.#travel.update();
    this.#frame = 0;
    this.#lookAtView();
    camera.fit(innerWidth, innerHeight, preferences.zoom, devicePixelRatio);
    const framed = game.panels.flatMap((panel) => panel.framed?.() ?? []);
    const isBusy = scene.animate(now, seconds, game.prediction.heading, framed);
    scene.blows.forgetOld(now, game.prediction.beganAt);
    // Nothing of the land shows behind a panel that fills a phone.
    if (!this.#layer.isCoveringAll) {
      const frame = scene.fillFrame();
      markGround(game, frame);
      this.#travel.mark(frame);
      for (const panel of game.panels) panel.mark?.(frame);
      this.#renderer.draw(frame, camera);
      this.element.style.setProperty("--land-width", `${camera.width}px`);
      this.element.style.setProperty("--land-height", `${camera.height}px`);
      this.#overlay.draw();
    }
    const goesOn = isBusy || this.#controls.isHolding || (game.destination && game.isConnected);
    this.#drawnAt = goesOn ? now : 0;
    clearTimeout(this.#wakeTimer);
    const wakeAt = this.#overlay.nextChangeAt;
    if (goesOn) this.#requestFrame();
    else if (Number.isFinite(wakeAt))
      this.#wakeTimer = setTimeout(() => this.#requestFrame(), 1000 * (wakeAt - now));
  }
}
