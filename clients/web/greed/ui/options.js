// The pages of the account, the options and the help.

import { accountChoices } from "../../common/account/dialogs.js";
import { login } from "../../common/state.js";
import { h, kept } from "../../common/ui/dom.js";
import { capital } from "../../common/ui/text.js";
import { P } from "../art/art.js";
import { ARROWS, bind, DEFAULT_KEYS, keyName, keysFor, shownKey } from "../input/bindings.js";
import { preferences, setPreferences } from "../preferences.js";
import { list } from "./menu.js";
import { tone } from "./widgets.js";

/** @import { Game } from "../game.js" */
/** @import { MenuPage } from "./main-menu.js" */
/** @import { Panel } from "./panels.js" */

const [LEAST_ZOOM, MOST_ZOOM] = [-4, 4];
const GUIDE = {
  Time: "It passes only when you move or wait. Everything else is free, so think as long as you like.",
  Moving: "Walk into an enemy to attack it, onto your unit to collect it, and into people, shops and chests.",
  Slots: "They fill at random from your inventory. Only what is in a slot can be deployed or used.",
  Holdings: "Beat a site's guard and walk into its flag to claim it. Walk into it again to post a garrison.",
  Bars: "The upper is HP: a hurt unit hits less hard. The lower fills until the unit's next moves.",
  "Stuck?": "Give up, on the Army page, and you wake in a village.",
  Quitting: "Close the page at any time. Everything is already saved.",
};
const GESTURES = [
  ["Swipe, pad", "step; stay down to keep going"],
  ["Pad's middle", "wait a turn"],
  ["Tap the land", "travel there, or step in a fight"],
  ["Tap a unit", "target, order or trade"],
  ["Drag a slot", "deploy it on a tile"],
  ["Hold", "inspect a unit or a slot"],
  ["Pinch", "zoom"],
  ["Tap the map", "see the world"],
];

/** @param {number} steps */
export function zoom(steps) {
  setPreferences({ zoom: Math.max(LEAST_ZOOM, Math.min(MOST_ZOOM, preferences.zoom + steps)) });
}

/** @returns {MenuPage} */
export function accountPage() {
  /** Its fields keep what they were made with, so it is made again only when the account changes. */
  let content = h("div");
  return {
    render() {
      const key = [login.isGuest, login.canSendPassword, login.token.slice(0, 4)].join();
      if (content.dataset.key !== key) {
        const others = h("a.button", { href: "./" }, "All games");
        content = h(
          "div.stack.scroll.account",
          { key },
          h("p.lead", "You are ", h("b", h("bdi", login.name)), "."),
          accountChoices(),
          others,
        );
      }
      return kept(content);
    },
  };
}

/** @param {Game} game @returns {MenuPage} */
export function optionsPage(game) {
  /** @param {string} label @param {"turnsWithMech" | "sound" | "hints" | "hasPad"} option */
  const toggle = (label, option, about = "") => ({
    label,
    about,
    note: preferences[option] ? "on" : "off",
    act: () => setPreferences({ [option]: !preferences[option] }),
  });
  /** @param {string} control */
  function keyRow(control) {
    const label = capital(control.replace("_", " "));
    /** @type {Panel} */
    const panel = {
      kind: "popup",
      title: label,
      render: () => h("p", "Press the new key."),
      capture(key) {
        if (key !== "Escape") bind(control, key);
        game.close(panel);
      },
    };
    return {
      label: `Key: ${label}`,
      note: keysFor(control).map(shownKey).join(", "),
      colour: P.SILVER,
      act: () => game.open(panel),
    };
  }
  const turn = () => Object.assign(game.scene.camera, { quarterTurns: game.scene.camera.up + 1 });
  const fill = () =>
    document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen();
  return {
    render: () =>
      list(game, [
        {
          label: "View",
          about: "The slanted view shows height, and can be turned.",
          note: preferences.isSlanted ? "slanted" : "flat",
          act: () => setPreferences({ isSlanted: !preferences.isSlanted }),
        },
        preferences.isSlanted && {
          label: "Turn the view",
          note: `${["north", "east", "south", "west"][game.scene.camera.up]} is up`,
          act: turn,
        },
        toggle("Turn with the mech", "turnsWithMech", "The slanted view turns when you step left or right."),
        {
          label: "Zoom in",
          note: preferences.zoom ? `${preferences.zoom > 0 ? "+" : ""}${preferences.zoom}` : "",
          act: () => zoom(1),
        },
        { label: "Zoom out", act: () => zoom(-1) },
        toggle("Sound", "sound"),
        toggle("Hints", "hints", "Tips for a newcomer's first minutes."),
        game.isTouch && toggle("Pad", "hasPad", "Without it, swipe to step."),
        document.fullscreenEnabled && {
          label: "Full screen",
          note: document.fullscreenElement ? "on" : "off",
          act: fill,
        },
        ...(game.isTouch
          ? []
          : [
              { label: "Reset all keys", act: () => setPreferences({ keys: {} }) },
              ...Object.keys(DEFAULT_KEYS).map(keyRow),
            ]),
      ]),
  };
}

function keyHelp() {
  const keys = (/** @type {string[]} */ ...controls) => controls.map(keyName).join(" ");
  return [
    [keys(...ARROWS), "move; hold to keep going"],
    [keys("confirm"), "slots and orders"],
    [keys("back"), "this menu, or back"],
    [keys("wait"), "wait a turn"],
    [`${keys("slot_1")} to ${keys("slot_6")}`, "deploy or use a slot"],
    [keys("orders"), "order, target, inspect"],
    [keys("stow"), "stow what is in a slot"],
    [keys("recall"), "recall the army"],
    [keys("travel"), "travel to the goal"],
    [keys("chat"), "chat"],
    [keys("view"), "flat or slanted view"],
    [keys("turn_left", "turn_right"), "turn the slanted view"],
    [keys("zoom_out", "zoom_in"), "zoom"],
    [keys("mute"), "mute"],
    ["Point", "inspect, expected damage"],
    ["Click", "deploy, target, order, go"],
  ];
}

/** @param {Game} game @returns {MenuPage} */
export function helpPage(game) {
  const sides = Object.entries({ Yours: P.YOURS, Party: P.PARTY, Players: P.STRANGER, Hostile: P.HOSTILE });
  return {
    render: () =>
      h(
        "div.scroll.help",
        { tabindex: 0 },
        h(
          "dl.controls",
          (game.isTouch ? GESTURES : keyHelp()).map(([how, what]) => [h("dt", how), h("dd", what)]),
        ),
        h(
          "dl",
          Object.entries(GUIDE).map(([topic, text]) => [h("dt", topic), h("dd", text)]),
          h("dt", "Colours"),
          h(
            "dd",
            sides.map(([name, colour]) => [h("b", { style: tone(colour) }, name), " "]),
          ),
        ),
      ),
  };
}
