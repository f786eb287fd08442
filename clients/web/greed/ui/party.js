// The party's page: its members, invitations for friends, and who is online.

import { copyField, loopbackWarning } from "../../common/ui/copy-field.js";
import { h, kept } from "../../common/ui/dom.js";
import { Kind } from "../../sdk/greed/index.js";
import { P } from "../art/art.js";
import { forgetInvitation, invitationInAddress, linkTo } from "../invitation.js";
import { ask, list } from "./menu.js";
import { playerMenu, promptRow } from "./players.js";
import { duration, number } from "./wording.js";

/** @import { InvitationCode } from "../../sdk/greed/notices.js" */
/** @import { Game } from "../game.js" */
/** @import { MenuPage } from "./main-menu.js" */
/** @import { Panel } from "./panels.js" */

const ABOUT = "Members of a party share XP, count as teammates in a fight, and have a chat of their own.";

/** A newcomer came for it. Anyone else is asked, as a link must not move them to another party. @param {Game} game */
export function followInvitation(game) {
  const [code, { view }] = [invitationInAddress(), game];
  if (!code) return;
  forgetInvitation();
  const accept = () => game.send((session) => session.acceptInvitation(code));
  if (view.me.xp || view.party.length) ask(game, "A friend's invitation", "Join their party", accept, ABOUT);
  else accept();
}

/** @param {Game} game @param {string} name */
function stateOf(game, name) {
  const member = game.view.companions.find((each) => each.name === name);
  const where = member?.place && `level ${member.level}, ${number(game.stepsTo(member.place))} away`;
  return (
    [name === game.view.partyLeader && "leader", member && (member.online ? where : "offline")]
      .filter(Boolean)
      .join(", ") || "party"
  );
}

/** @param {Game} game */
function peopleRows(game) {
  const { view } = game;
  const mechs = [...view.entities.values()].filter((each) => each.kind === Kind.MECH && each !== view.me);
  const near = mechs.map(({ name }) => name).filter((name) => !view.party.includes(name));
  const listed = [...view.party, ...near].map((name) => name.toLowerCase());
  return [
    ...view.party.map((label) => ({ label, note: stateOf(game, label), colour: P.PARTY })),
    ...near.sort().map((label) => ({ label, note: "nearby", colour: P.STRANGER })),
    ...view.ignored
      .filter((name) => !listed.includes(name))
      .map((label) => ({ label, note: "ignored", colour: P.STEEL })),
  ].map((row) => ({
    ...row,
    act: row.label === view.me.name ? null : () => game.open(playerMenu(game, row.label)),
  }));
}

/** @param {Game} game */
function askedRows(game) {
  const { trade } = game.view;
  /** @param {string} name @param {boolean} isAccepted */
  function answer(name, isAccepted) {
    game.invitations = game.invitations.filter((each) => each !== name);
    if (isAccepted) game.send((session) => session.joinParty(name));
  }
  const invitations = game.invitations.flatMap((name) => [
    { label: `Join ${name}'s party`, act: () => answer(name, true), note: "invited", colour: P.GOLD },
    { label: `Decline ${name}'s party`, act: () => answer(name, false) },
  ]);
  if (trade?.state !== "asked") return invitations;
  return [
    ...invitations,
    {
      label: `Trade with ${trade.name}`,
      act: () => game.send((session) => session.trade(trade.partner)),
      note: "asked",
      colour: P.GOLD,
    },
    { label: "Decline the trade", act: () => game.send((session) => session.cancelTrade()) },
  ];
}

/** @param {Game} game @returns {MenuPage} */
export function partyPage(game) {
  return {
    render: () => [
      h("p.lead", ABOUT),
      list(game, [
        ...askedRows(game),
        {
          label: "Make an invitation for a friend",
          about: "A link. A newcomer who opens it starts beside you, and in your party.",
          act: () => game.send((session) => session.makeInvitation()),
        },
        ...peopleRows(game),
        promptRow(game, "Invite by name", "Their name", (session, name) => session.invite(name)),
        promptRow(game, "Enter an invitation", "Your friend's code or link", (session, code) =>
          session.acceptInvitation(code),
        ),
        { label: "Who is online", act: () => game.open(onlinePanel(game)) },
        game.view.party.length > 0 && {
          label: "Leave the party",
          act: () => game.send((session) => session.leaveParty()),
          colour: P.ORANGE,
        },
      ]),
    ],
  };
}

/** @param {Game} game @param {InvitationCode} invitation @returns {Panel} */
export function invitationPanel(game, { code, expires_s }) {
  const url = linkTo(code);
  // It rejects if the player closes the sheet.
  const share = () => navigator.share({ title: "Join me in GREED", url }).catch(() => {});
  const content = h(
    "div.stack.tight",
    h("p", "A friend who opens this link starts beside you, and in your party."),
    copyField("Link", url),
    "share" in navigator && h("button.primary", { onclick: share }, "Share"),
    loopbackWarning(),
    h(
      "p.dim",
      `It is good once, for ${duration(expires_s - game.worldTime)}. In the desktop client, its code is `,
      h("b.code", code),
      ".",
    ),
  );
  return { kind: "popup", title: "Your invitation", render: () => kept(content) };
}

/** @param {Game} game @returns {Panel} */
function onlinePanel(game) {
  const { view } = game;
  return {
    kind: "popup tall",
    title: "Who is online",
    aside: () =>
      view.online &&
      `${view.online.players.length < view.online.total ? `${view.online.players.length} of ` : ""}${number(view.online.total)}`,
    render() {
      game.keepFresh("askOnline");
      const rows = (view.online?.players ?? []).map(({ name, tag, level, is_bot }) => ({
        label: tag ? `[${tag}] ${name}` : name,
        note: `${is_bot ? "bot, " : ""}level ${level}`,
        colour: name === view.me.name ? P.YOURS : is_bot ? P.STEEL : P.WHITE,
        act: name === view.me.name ? null : () => game.open(playerMenu(game, name)),
      }));
      return list(game, rows, "Asking the world…");
    },
  };
}
