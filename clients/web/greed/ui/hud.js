// What is always on the screen: the mech's state, the slots, the minimap, the quest and the log.

import { h, kept, patch } from "../../common/ui/dom.js";
import { lineIcon } from "../../common/ui/icons.js";
import { capital } from "../../common/ui/text.js";
import { closeEnemies, placeOf } from "../../sdk/greed/index.js";
import { P } from "../art/art.js";
import { badge, paintPictures, pictureElement } from "../art/pictures.js";
import { ARROWS, keyName } from "../input/bindings.js";
import { listenToPad, listenToSlots } from "../input/pointer.js";
import { preferences } from "../preferences.js";
import { hint } from "./hints.js";
import { card } from "./inspector.js";
import { Minimap } from "./maps.js";
import { closingPlate, motdPlate, placePlate, voicePlate } from "./plates.js";
import { bearing } from "./pointers.js";
import { slotAdvice, slots } from "./slot-bar.js";
import { bar, healthBar, portrait, tone } from "./widgets.js";
import { credits, hpText, number, progress } from "./wording.js";

/** @import { Game } from "../game.js" */
/** @import { Controls } from "../input/controls.js" */
/** @import { Area } from "../render/camera.js" */

const LOG_LINE_S = 12;
const LOG_LINES = 6;
const TOAST_S = 2.5;
const PAUSED_AFTER_S = 0.5;
const FEW_SHOTS = 20;
/** @type {Record<string, import("../art/art.js").Colour>} */
const BANNER_COLOURS = { level: P.MINT, death: P.RED, boss: P.RED, carrier: P.ORANGE, holding: P.SKY };

export class Hud {
  element = h("div.hud");
  /** It lies above the panels. */
  toast = h("div.toast", { role: "alert" });
  #game;
  #controls;
  #minimap = new Minimap();
  #slots = h("div.slots", { key: "slots", role: "group", "aria-label": "Slots" });
  #pad;
  /** The stylesheet says where the land is not covered. */
  #clear = h("div.clear", { key: "clear" });

  /** @param {Game} game @param {Controls} controls */
  constructor(game, controls) {
    this.#game = game;
    this.#controls = controls;
    const keys = [...ARROWS, "wait"].map((control) => {
      // Gestures deal with a pointer, so only a screen reader clicks.
      const onclick = (/** @type {MouseEvent} */ { detail }) => detail || controls.press(control);
      const attributes = {
        class: control,
        "aria-label": control === "wait" ? "Wait" : `Step ${control}`,
        tabindex: -1,
        onclick,
      };
      return h("button", attributes, control === "wait" ? "Wait" : lineIcon("M6 15l6-6 6 6"));
    });
    this.#pad = h("div.pad", { key: "pad", role: "group", "aria-label": "Pad" }, keys);
    listenToPad(this.#pad, controls);
    listenToSlots(this.#slots, game, controls);
    // Or Space would press the last button again, and not wait a turn.
    this.element.addEventListener("mousedown", (event) => event.preventDefault());
  }

  /** @returns {Area} */
  clearArea() {
    const { left, top, right, bottom } = this.#clear.getBoundingClientRect();
    const news = this.element.querySelector(".news")?.getBoundingClientRect().bottom ?? 0;
    return { left, top: Math.min(Math.max(top, news), (top + bottom) / 2), right, bottom };
  }

  /** Returns whether it will change by itself. */
  render() {
    const game = this.#game;
    const { now, top, toast, prediction, banners } = game;
    const isPaused = !prediction.unconfirmed && now - game.turnEndedAt > PAUSED_AFTER_S;
    const lines = top ? [] : game.log.slice(-LOG_LINES).filter(({ at }) => game.logClock - at < LOG_LINE_S);
    const [voice, inspector, tip] = [voicePlate(game), this.#inspector(), !top && hint(game)];
    const isToastShown = toast !== null && now - toast.at < TOAST_S;
    const [closing, motd] = [closingPlate(game), motdPlate(game)];
    const hasPad = game.isTouch && preferences.hasPad;
    patch(this.#slots, slots(game));
    this.#minimap.draw(game);
    patch(
      this.element,
      this.#clear,
      h("div.own", { key: "own" }, this.#mech(), this.#quest(), this.#party()),
      h(
        "div.news",
        { key: "news" },
        placePlate(game),
        voice,
        motd,
        closing,
        game.view.me.rival > 0n && h("p.box.warning", "In a fight with a player"),
        tip && h("p.box.hint", { key: "hint", role: "status" }, tip),
      ),
      h(
        "div.where",
        { key: "where" },
        this.#map(),
        h("p.clock", { class: isPaused ? "" : "running" }, "Time paused"),
      ),
      h(
        "div.log",
        { key: "log", role: "log" },
        lines.map((line) => h("p", { key: line.number, style: tone(line.colour), dir: "auto" }, line.text)),
      ),
      h("div.notice", { key: "notice", role: "status" }, !top && this.#banner(), this.#journey()),
      h("div.advice", { key: "advice" }, slotAdvice(game)),
      this.#slots,
      hasPad && this.#pad,
      h("nav.buttons", { key: "buttons", "aria-label": "Actions" }, this.#buttons(hasPad)),
      inspector,
    );
    patch(this.toast, isToastShown && h("p.box", { key: toast.at, style: tone(toast.colour) }, toast.text));
    paintPictures(this.element);
    this.element.classList.toggle("padded", hasPad);
    this.element.inert = Boolean(top && !top.usesLand);
    this.#uncoverMech();
    const hasBanner = banners.current !== null && banners.current.kind !== "ending";
    return Boolean(
      !isPaused || lines.length || isToastShown || voice || closing || motd || inspector || hasBanner,
    );
  }

  /** On a small screen, a fight comes before the log. */
  #uncoverMech() {
    const { camera, me, fight } = this.#game.scene;
    const [[x, y], reach] = [camera.project(me.x, me.y, me.z), camera.tilePixels];
    for (const line of this.element.querySelectorAll(".log > p")) {
      const { left, top, right, bottom } = line.getBoundingClientRect();
      const isOver = left < x + reach && right > x - reach && top < y + reach && bottom > y - reach;
      line.classList.toggle("covering", isOver && fight.length > 0);
    }
  }

  /** @param {string} kind @param {string} control @param {string} name @param {Child[]} content */
  #box(kind, control, name, ...content) {
    const onclick = () => {
      this.#game.close();
      this.#controls.press(control);
    };
    return h("button.box", { class: kind, key: kind, title: name, onclick }, content);
  }

  #mech() {
    const { view } = this.#game;
    const { me, catalog } = view;
    const [start = 0, end = 0] = catalog.level_xp.slice(me.level - 1);
    const turns = me.powerup_left > 0 && Math.ceil(me.powerup_left / catalog.turn_ms);
    return this.#box(
      "mech",
      "inventory",
      "Inventory",
      portrait(view, me),
      h("span.spread", h("bdi", me.name), h("b", `Lv ${me.level}`)),
      h(
        "span.bars",
        healthBar(me, hpText(me)),
        bar(end > start ? (me.xp - start) / (end - start) : 1, P.VIOLET),
      ),
      h(
        "span.spread.purse",
        h("b", credits(me.credits)),
        me.powerup &&
          h(
            "span.powerup",
            { title: view.content("items", me.powerup).name },
            pictureElement(badge(view, me.powerup)),
            turns,
          ),
        h("span", { style: tone(me.shots > FEW_SHOTS ? P.SILVER : P.RED) }, `${number(me.shots)} shots`),
      ),
    );
  }

  #quest() {
    const { task } = this.#game;
    return task && this.#box("quest", "quests", "Quests", h("b", task.title), h("span", progress(task)));
  }

  #party() {
    const game = this.#game;
    const members = game.view.companions.map((member) => {
      // What is in view is newer than any notice.
      const mech = game.scene.mechs.find(({ name }) => name === member.name);
      const place = mech ? placeOf(mech) : member.online && member.place;
      const arrow = place && "→↓←↑".at(Math.round(bearing(game, place) / (Math.PI / 2)) % 4);
      return [
        h("bdi", { style: tone(member.online || mech ? P.PARTY : P.STEEL) }, member.name),
        place ? healthBar(mech ?? member) : h("span"),
        h("span", place ? `${number(game.stepsTo(place))} ${arrow}` : member.online ? "online" : "offline"),
      ];
    });
    return members.length > 0 && this.#box("party", "party", "Party", members);
  }

  #map() {
    const { view, prediction, scene } = this.#game;
    const tile = view.tile(...prediction.place);
    const [label, colour] = tile?.safe
      ? ["Village: safe", P.MINT]
      : tile?.wild
        ? ["Players fight", P.RED]
        : [tile && capital(view.content("tiles", tile.key).name), P.SILVER];
    const box = this.#box(
      "minimap",
      "map",
      "Map",
      h(
        "span.spread",
        h("span.place", prediction.place.join(", ")),
        scene.camera.up > 0 && h("span", `N${"↑←↓→"[scene.camera.up]}`),
      ),
      h("span", { style: tone(colour) }, label),
    );
    box.setAttribute("aria-label", "Map");
    return [kept(this.#minimap.canvas), box];
  }

  #banner() {
    const game = this.#game;
    const banner = game.banners.current;
    const dismiss = () => {
      game.banners.dismiss();
      game.changed();
    };
    return (
      banner &&
      h(
        "div.banner",
        { key: banner.title, style: tone(BANNER_COLOURS[banner.kind] ?? P.GOLD) },
        h("h2", banner.title),
        h("p", banner.text),
        banner.kind === "ending" && h("button", { onclick: dismiss }, "Play on"),
      )
    );
  }

  #journey() {
    const game = this.#game;
    const { destination, top } = game;
    return (
      destination &&
      !top &&
      h(
        "p.box.journey",
        { "aria-live": "off" },
        `To ${destination.name}: ${number(game.stepsTo(destination.place))}`,
      )
    );
  }

  /** From the corner outwards. Those that could do nothing are left out. @param {boolean} hasPad */
  #buttons(hasPad) {
    const game = this.#game;
    const { view, isTouch, destination } = game;
    /** @param {string} control @param {string} label */
    const button = (control, label, kind = "") => {
      const onclick = () => {
        game.close();
        // While the mech travels, `back` would only stop it.
        this.#controls.press(control === "back" ? "inventory" : control);
      };
      return h(
        "button",
        { key: control, class: kind, onclick },
        h("kbd", { "aria-hidden": true }, keyName(control)),
        label,
      );
    };
    const asked =
      game.invitations.length || view.trade?.state === "asked"
        ? "party"
        : game.clanInvitations.length && !view.clan.name && "clan";
    return [
      button("back", "Menu"),
      button("chat", "Chat"),
      !isTouch && button("orders", "Orders"),
      isTouch && !hasPad && button("wait", "Wait"),
      (destination || game.nextDestination) && button("travel", destination ? "Stop" : "Travel"),
      view.army.length > 0 && !closeEnemies(view).length && button("recall", "Recall"),
      asked ? button(asked, "Answer", "primary") : null,
    ];
  }

  /** It keeps out of the way of what it describes. */
  #inspector() {
    const game = this.#game;
    const { camera } = game.scene;
    const slot = game.view.slots.find(({ id }) => id === game.heldSlot?.id);
    // A finger that picks a tile needs to see the land.
    const entity = game.top && (game.isTouch || !game.top.usesLand) ? undefined : game.entityAt(game.cursor);
    const subject = slot ?? entity;
    if (!subject) return null;
    const [x, y] =
      entity && !slot ? camera.project(...game.scene.ground(entity.x, entity.y)) : [0, camera.height];
    const { left, top, right, bottom } = camera.area;
    const across = x > (left + right + camera.tilePixels) / 2 ? "left" : "right";
    const side = `${across} ${y < (top + bottom) / 2 ? "low" : "high"}`;
    const onclick = () => Object.assign(game, { cursor: null }).changed();
    return h(
      "aside.box.inspector",
      { key: "inspector", class: side, "aria-label": "Inspector", onclick },
      card(game, subject),
    );
  }
}
