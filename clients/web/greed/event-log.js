// Writes log lines and raises banners for what has just happened.

import { login } from "../common/state.js";
import { EventKind } from "../sdk/greed/index.js";
import { P } from "./art/art.js";
import { play } from "./art/speaker.js";
import { MAX_INVITATIONS } from "./limits.js";
import { number, stackNames } from "./ui/wording.js";

/** @import { Chat, Notice } from "../sdk/greed/notices.js" */
/** @import { GameEvent } from "../sdk/greed/view.js" */
/** @import { Game } from "./game.js" */

const CHANNELS = {
  local: { label: "", colour: P.WHITE },
  party: { label: "[party] ", colour: P.MINT },
  clan: { label: "[clan] ", colour: P.SKY },
  world: { label: "[world] ", colour: P.SAND },
  private: { label: "From ", colour: P.VIOLET },
};
const GROWTH = /** @type {const} */ ([
  ["slots", "You have # slots."],
  ["deployments", "You can deploy # things a turn."],
  ["reach", "Your reach is # tiles."],
  ["army_cap", "You can have # units in the field."],
]);

export class EventLog {
  #game;
  #before;
  #hasGathered = false;
  #isReminderDue = login.isGuest;

  /** @param {Game} game */
  constructor(game) {
    this.#game = game;
    this.#before = this.#remember();
  }

  /** @param {GameEvent} event */
  onEvent({ kind, source, target }) {
    const { view } = this.#game;
    if (kind === EventKind.PICKED_UP || kind === EventKind.COLLECTED) {
      this.#hasGathered ||= source === view.me || target === view.me;
    } else if (kind === EventKind.DESTROYED && target?.owner === view.me.id && source !== target) {
      // A mine is its own destroyer, and no loss.
      this.#game.logLine(`Your ${view.label(target)} was destroyed.`, P.ORANGE);
    }
  }

  /** @param {Notice} notice */
  onNotice(notice) {
    const game = this.#game;
    if (notice.type === "chat" || notice.type === "channel_chat") {
      this.#hear(notice);
    } else if (notice.type === "info") {
      game.logLine(notice.text);
    } else if (notice.type === "banner") {
      game.banners.add(notice);
    } else if (notice.type === "death") {
      const losses = [...(notice.credits ? [`${number(notice.credits)} credits`] : []), ...notice.things];
      game.banners.add({
        kind: "death",
        title: "Mech lost",
        text: `${notice.cause} It cost you ${losses.join(", ") || "nothing"}.`,
      });
      if (game.view.army.length)
        game.logLine("Units that survive stay where they are. The map shows them.", P.RED);
    } else if (notice.type === "voice") {
      game.voice = { ...notice, at: game.now };
      play("voice");
    } else if (notice.type === "invitation") {
      game.invitations = [...new Set([notice.name, ...game.invitations])].slice(0, MAX_INVITATIONS);
      game.logLine(`${notice.name} invites you to a party. ${game.howTo("party", "Answer")} to see.`, P.MINT);
    } else if (notice.type === "clan_invitation") {
      const others = game.clanInvitations.filter(({ name }) => name !== notice.name);
      game.clanInvitations = [notice, ...others].slice(0, MAX_INVITATIONS);
      game.logLine(
        `${notice.name} invites you to ${notice.clan}. ${game.howTo("clan", "Answer")} to see.`,
        P.MINT,
      );
    } else if (notice.type === "trade" && notice.state === "asked") {
      game.logLine(`${notice.name} asks to trade. ${game.howTo("party", "Answer")} to see.`, P.MINT);
    } else if (notice.type === "trade" && (notice.state === "done" || notice.state === "cancelled")) {
      game.logLine(`The trade with ${notice.name} is ${notice.state}.`);
    }
  }

  /** @param {Chat} chat */
  #hear({ channel, name, text, to, tag }) {
    const game = this.#game;
    const { label, colour } = CHANNELS[channel] ?? CHANNELS.private;
    game.logLine(to ? `To ${to}: ${text}` : `${label}${name}${tag ? ` [${tag}]` : ""}: ${text}`, colour);
    if (channel === "local") game.speech.set(name, { text, colour, at: game.now });
  }

  update() {
    const [game, before] = [this.#game, this.#before];
    const { view, banners } = game;
    const { me } = view;
    if (before.turnBeganAt !== game.prediction.beganAt) banners.dismiss();
    if (me.level > before.me.level) {
      const grown = GROWTH.filter(([stat]) => me[stat] > before.me[stat]);
      const text = grown.map(([stat, words]) => words.replace("#", String(me[stat]))).join(" ");
      game.logLine(`Level ${me.level}! ${text}`, P.MINT);
      banners.add({ kind: "level", title: `Level ${me.level}`, text });
    }
    if (before.me.shots && !me.shots) game.logLine("Your mech is out of shots, and can only ram.", P.ORANGE);
    // A quest's reward has a line of its own.
    if (this.#hasGathered && view.quests.finished.length === before.finished) {
      const finds = stackNames(
        view,
        game.carried.filter(({ id }) => !before.owned.has(id)),
      );
      if (finds.length) game.logLine(`Found: ${finds.join(", ")}.`);
    }
    if (this.#isReminderDue && me.level > 1 && login.isGuest && login.canSendPassword) {
      this.#isReminderDue = false;
      game.logLine("Only this browser has the key to your mech. Add a password: Menu, Account.");
    }
    // The log's clock stops while a panel is open, so a quest's banner waits for the dialogue to end.
    const begun = !game.panels.length && banners.update(game.logClock);
    if (begun) play(begun.kind === "death" ? "death" : "banner", 0.8);
    this.#before = this.#remember();
  }

  #remember() {
    const { view, prediction } = this.#game;
    this.#hasGathered = false;
    return {
      me: { ...view.me },
      owned: new Set([...view.slots, ...view.inventory, ...view.army].map(({ id }) => id)),
      finished: view.quests.finished.length,
      turnBeganAt: prediction.beganAt,
    };
  }
}
