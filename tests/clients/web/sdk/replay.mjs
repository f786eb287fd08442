// The twin of replay.py.

import { setImmediate } from "node:timers/promises";
import { GreedSession } from "../../../../clients/web/sdk/greed/index.js";
import { IslesSession } from "../../../../clients/web/sdk/isles/index.js";

export function sessionOf(game, login = { name: "Ada" }) {
  return new (game === "greed" ? GreedSession : IslesSession)(login);
}

const snake = (name) => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);

export class Replay {
  events = [];
  notices = [];
  outcomes = [];

  constructor(game) {
    this.game = game;
    this.session = sessionOf(game);
    this.session.on("event", (event) => this.events.push(event));
    this.session.on("notice", (notice) => this.notices.push(notice.notice ?? notice));
    this.session.on("countdown", ({ message }) => this.notices.push({ type: "info", text: message }));
  }

  ask(asked) {
    const { session } = this;
    const note = (outcome) => outcome !== undefined && this.outcomes.push(outcome);
    for (const each of asked) {
      if (each === "command") {
        const command = this.game === "greed" ? session.wait() : session.request({ do: "start" });
        command.then(note, (error) => note(error.outcome));
      } else {
        (each === "password" ? session.setPassword("any") : session.revokeTokens()).catch(() => {});
      }
    }
    session.dataToSend();
  }

  lose() {
    this.session.connectionLost();
  }

  async receive(bytes) {
    const { session } = this;
    const { view } = session;
    session.receive(bytes);
    await setImmediate();
    const { catalog, ...shown } = Object.fromEntries(Object.keys(view).map((key) => [snake(key), view[key]]));
    const notices = this.notices.splice(0);
    Object.assign(shown, {
      name: session.name || "Ada",
      token: session.token || null,
      is_guest: session.isGuest,
      attached: session.isAttached,
      pause: session.pause,
      last_confirmed: session.lastConfirmed,
      ended: session.ended?.code ?? null,
      outcomes: this.outcomes.splice(0),
    });
    if (this.game === "isles") {
      return { ...shown, info: notices.filter(({ type }) => type === "info").map(({ text }) => text) };
    }
    if (session.isAttached) {
      shown.tiles = Array.from({ length: 25 }, (_, at) =>
        view.tile(view.me.x + at - 12, view.me.y + at - 12),
      );
    }
    const events = this.events
      .splice(0)
      .map(({ kind, source, target, amount }) => [kind, source, target, amount]);
    return { ...shown, events, notices };
  }
}
