// The clan's page, and the form that founds one.

import { h, kept } from "../../common/ui/dom.js";
import { labelled } from "../../common/ui/fields.js";
import { Rank } from "../../sdk/greed/index.js";
import { art, legible, P } from "../art/art.js";
import { list, popup, questionRow } from "./menu.js";
import { promptRow, rankOf, whisperRow } from "./players.js";
import { tone, withValues } from "./widgets.js";

/** @import { ClanInvitation, ClanMember } from "../../sdk/greed/notices.js" */
/** @import { Game } from "../game.js" */
/** @import { MenuPage } from "./main-menu.js" */
/** @import { Panel } from "./panels.js" */

const ABOUT =
  "A clan has a name, a tag, a colour and a chat. Its members may garrison each other's holdings " +
  "and collect their stores, and they score together in the season.";
const RANKS = Object.keys(Rank).map((name) => name.toLowerCase());

/** @param {Game} game @returns {MenuPage} */
export function clanPage(game) {
  return { render: () => (game.view.clan.name ? asMember(game) : asOutsider(game)) };
}

/** @param {Game} game */
function asOutsider(game) {
  /** @param {ClanInvitation} invitation @param {boolean} isAccepted */
  function answer(invitation, isAccepted) {
    game.clanInvitations = game.clanInvitations.filter((each) => each !== invitation);
    if (isAccepted) game.send((session) => session.joinClan(invitation.name));
  }
  const invitations = game.clanInvitations.flatMap((each) => [
    { label: `Join ${each.clan}`, act: () => answer(each, true), note: `from ${each.name}`, colour: P.GOLD },
    { label: `Decline ${each.clan}`, act: () => answer(each, false) },
  ]);
  return [
    h("p.lead", ABOUT),
    list(game, [...invitations, { label: "Found a clan…", act: () => game.open(clanForm(game)) }]),
  ];
}

/** @param {Game} game */
function asMember(game) {
  const { clan, me } = game.view;
  const rank = rankOf(game, me.name) ?? Rank.MEMBER;
  game.keepFresh("askClan");
  const members = clan.members.toSorted(
    (one, other) =>
      other.rank - one.rank ||
      Number(other.online) - Number(one.online) ||
      one.name.localeCompare(other.name),
  );
  const online = members.filter((each) => each.online).length;
  return [
    h(
      "p.lead",
      h("b", { style: tone(legible(clan.colour)) }, `[${clan.tag}] ${clan.name}`),
      ` ${online} of ${members.length} online`,
    ),
    list(game, [
      rank >= Rank.OFFICER &&
        promptRow(game, "Invite by name", "Their name", (session, name) => session.inviteToClan(name)),
      ...members.map((member) => ({
        label: member.name,
        note: `${RANKS[member.rank] ?? ""}${member.online ? "" : ", offline"}`,
        colour: member.online ? P.WHITE : P.STEEL,
        act: member.name === me.name ? null : () => game.open(memberMenu(game, member, rank)),
      })),
      questionRow(game, "Leave the clan…", `Leave ${clan.name}?`, "Leave it", () =>
        game.send((session) => session.leaveClan()),
      ),
    ]),
  ];
}

/** @param {Game} game @param {ClanMember} member @param {number} ownRank */
function memberMenu(game, { name, rank }, ownRank) {
  const setRank = (/** @type {number} */ to) => () => game.send((session) => session.setRank(name, to));
  const remove = () => game.send((session) => session.removeFromClan(name));
  const isLeader = ownRank === Rank.LEADER;
  return popup(game, name, [
    whisperRow(game, name),
    isLeader && rank === Rank.MEMBER && { label: "Make an officer", act: setRank(Rank.OFFICER) },
    isLeader && rank !== Rank.MEMBER && { label: "Make a plain member", act: setRank(Rank.MEMBER) },
    isLeader &&
      questionRow(
        game,
        "Make the leader…",
        `Hand the clan to ${name}?`,
        "Hand it over",
        setRank(Rank.LEADER),
      ),
    ownRank > rank && questionRow(game, "Remove…", `Remove ${name}?`, "Remove them", remove),
  ]);
}

/** @param {Game} game @returns {Panel} */
function clanForm(game) {
  const usual = Number(game.view.me.id % BigInt(art.clanColours.length));
  const swatches = art.clanColours.map((value, index) =>
    h("input", {
      type: "radio",
      name: "colour",
      value,
      checked: index === usual,
      "aria-label": `Colour ${index + 1}`,
      style: tone(legible(value)),
    }),
  );
  /** @param {string} name */
  const field = (name) => h("input", { name, required: true, autocomplete: "off", dir: "auto" });
  const form = h(
    "form.stack.tight.scroll",
    {
      onsubmit: withValues(({ name, tag, colour }) =>
        game.send((session) => session.foundClan(name, tag, Number(colour))),
      ),
    },
    labelled("Name", field("name")),
    labelled("Tag of 2 to 5 letters, shown beside your names", field("tag")),
    h("div.swatches", { role: "radiogroup", "aria-label": "Colour" }, swatches),
    h("button.primary", { type: "submit" }, "Found it"),
  );
  return {
    kind: "popup form",
    title: "Found a clan",
    isOpen: () => !game.view.clan.name,
    render: () => kept(form),
  };
}
