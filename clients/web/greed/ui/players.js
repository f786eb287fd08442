// What can be done to another player.

import { Kind, Rank } from "../../sdk/greed/index.js";
import { P } from "../art/art.js";
import { popup, prompt } from "./menu.js";

/** @import { GreedSession } from "../../sdk/greed/session.js" */
/** @import { Game } from "../game.js" */
/** @import { Row } from "./menu.js" */

/**
 * A row that asks for a line of text, and sends the action with it.
 * @param {Game} game @param {string} label @param {string} field
 * @param {(session: GreedSession, text: string) => Promise<number>} action @returns {Row}
 */
export function promptRow(game, label, field, action) {
  const send = (/** @type {string} */ text) => game.send((session) => action(session, text));
  return { label: `${label}…`, act: () => prompt(game, label, field, send) };
}

/** @param {Game} game @param {string} name */
export function whisperRow(game, name) {
  return promptRow(game, "Whisper", `To ${name}`, (session, text) => session.whisper(name, text));
}

/** In the player's clan. @param {Game} game @param {string} name */
export function rankOf({ view }, name) {
  return view.clan.members.find((member) => member.name === name)?.rank;
}

/** @param {Game} game @param {string} name */
export function playerMenu(game, name) {
  const { view } = game;
  const mech = [...view.entities.values()].find((each) => each.kind === Kind.MECH && each.name === name);
  /** @param {string} label @param {(session: GreedSession) => Promise<number>} action */
  const row = (label, action) => ({ label, act: () => game.send(action) });
  const isIgnored = view.ignored.includes(name.toLowerCase());
  const isOfficer = (rankOf(game, view.me.name) ?? Rank.MEMBER) >= Rank.OFFICER;
  return popup(game, name, [
    mech && row("Trade", (session) => session.trade(mech)),
    mech &&
      view.tile(mech.x, mech.y)?.wild && {
        ...row("Target", (session) => session.target(mech)),
        colour: P.RED,
      },
    view.party.includes(name)
      ? view.partyLeader === view.me.name &&
        row("Remove from the party", (session) => session.removeFromParty(name))
      : row("Invite to your party", (session) => session.invite(name)),
    isOfficer &&
      rankOf(game, name) === undefined &&
      row("Invite to your clan", (session) => session.inviteToClan(name)),
    whisperRow(game, name),
    isIgnored
      ? row("Stop ignoring", (session) => session.unignore(name))
      : row("Ignore", (session) => session.ignore(name)),
    promptRow(game, "Report", `What did ${name} do?`, (session, reason) => session.report(name, reason)),
  ]);
}
