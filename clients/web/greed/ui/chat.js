// The log in full, and a line to say.

import { h } from "../../common/ui/dom.js";
import { MAX_NAME_CHARACTERS } from "../../sdk/vocabulary.js";
import { beside, tabs, tone, withValues } from "./widgets.js";

/** @import { GreedSession } from "../../sdk/greed/session.js" */
/** @import { Game } from "../game.js" */
/** @import { Panel } from "./panels.js" */

/** What a line without a command of its own starts with. @type {Record<string, string>} */
const CHANNELS = { Local: "", Party: "/p ", Clan: "/c ", World: "/all " };
const HELP = "/p party · /c clan · /all world · /w name: text · /invite name";

/** @param {GreedSession} session @param {string} line */
function command(session, line) {
  if (!line.startsWith("/")) return session.say(line);
  const [, word, rest] = /^(\S*)\s*(.*)$/s.exec(line) ?? ["", "", ""];
  // A name may hold spaces, so a colon ends it. Without one, it is the first word.
  const byColon = /^([^:\s]*|[^:]*(?=: )):(.*)$/s.exec(rest);
  const addressed = byColon && byColon[1].length <= MAX_NAME_CHARACTERS ? byColon : /^(\S*)(.*)$/s.exec(rest);
  const [, name, text] = (addressed ?? ["", "", ""]).map((part) => part.trim());
  /** @type {Record<string, () => Promise<number>>} */
  const commands = {
    "/p": () => session.tellParty(rest),
    "/c": () => session.tellClan(rest),
    "/all": () => session.tellWorld(rest),
    "/w": () => session.whisper(name, text),
    "/invite": () => session.invite(rest),
    "/ignore": () => session.ignore(rest),
    "/unignore": () => session.unignore(rest),
    "/report": () => session.report(name, text),
  };
  const known = commands[word.toLowerCase()];
  if (!known) throw new RangeError(`the commands are ${Object.keys(commands).join(", ")}`);
  return known();
}

/** @param {Game} game @returns {Panel} */
export function chatPanel(game) {
  let channel = "Local";
  const onsubmit = withValues(async ({ line }, form) => {
    form.reset();
    // A phone's keyboard is slow to come and go, so there the panel stays.
    if (!game.isTouch || !line) game.close(panel);
    const whole = line.startsWith("/") ? line : CHANNELS[channel] + line;
    if (line && !(await game.send((session) => command(session, whole)))) game.draft = whole;
  });
  /** @param {string | 0 | undefined} name */
  function choose(name) {
    channel = name || channel;
    return name;
  }
  /** @type {Panel} */
  const panel = {
    kind: "chat",
    title: "Chat",
    page: () => channel,
    press: (control) => choose(beside(Object.keys(CHANNELS), channel, control)),
    onRender() {
      const field = document.querySelector(".chat input");
      if (field instanceof HTMLInputElement) field.value ||= game.draft;
      game.draft = "";
    },
    render: () => [
      h(
        "div.lines.scroll",
        { tabindex: 0, role: "log", "aria-label": "Messages" },
        h(
          "div",
          game.log.map(({ text, colour, number }) =>
            h("p", { key: number, style: tone(colour), dir: "auto" }, text),
          ),
        ),
      ),
      tabs(Object.keys(CHANNELS), channel, choose),
      h(
        "form.inline",
        { onsubmit },
        h("input", {
          name: "line",
          "aria-label": "Message",
          autocomplete: "off",
          enterkeyhint: "send",
          dir: "auto",
        }),
        h("button.primary", { type: "submit" }, "Send"),
      ),
      h("small.dim", HELP),
    ],
  };
  return panel;
}
