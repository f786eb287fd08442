// Who plays and who is ready, the vote on speed, and resigning.

import { confirmFirst } from "../../common/ui/dialog.js";
import { h } from "../../common/ui/dom.js";
import { labelled } from "../../common/ui/fields.js";
import { duration } from "../../common/ui/text.js";
import { notificationSwitch } from "../notifications.js";
import { settingsInWords } from "../pages/settings.js";
import { sendCommand } from "../session.js";
import { isPlaying, mySeat, raceOf } from "../state.js";
import { sideColour } from "../ui/colours.js";
import { emblem } from "../ui/emblems.js";
import { TURN_LENGTHS } from "../ui/text.js";
import { seatCaption } from "../ui/widgets.js";
import { group } from "./inspector.js";

/** @param {Match} match @param {Seat} seat @param {number} index */
function playerRow(match, seat, index) {
  const notes = [
    raceOf(seat.race)?.name,
    index === match.seat && "you",
    seat.is_computer && "computer",
    seat.has_stand_in && "away, the computer stands in",
    seat.vote_s && `votes for ${duration(seat.vote_s)}`,
  ];
  const status = seat.is_out ? "Out" : seat.is_ready ? "Ready" : "Thinking";
  return h(
    "div.seat",
    { key: index, style: { "--side": sideColour(index) } },
    emblem(seat.race),
    seatCaption(seat.name, notes),
    (seat.is_out || match.state === "playing") && h("span.tag", { class: status.toLowerCase() }, status),
  );
}

/** @param {Match} match */
function speedVote({ turn_s, next_turn_s, seats }) {
  const vote = mySeat()?.vote_s ?? null;
  // Another client may have voted for a length that is not on our list.
  const lengths = new Set([...TURN_LENGTHS, ...seats.flatMap((seat) => seat.vote_s ?? [])]);
  const choices = [...lengths]
    .sort((one, other) => one - other)
    .map((value) => h("option", { value, selected: value === vote }, duration(value)));
  const onchange = (/** @type {{target: HTMLSelectElement}} */ { target }) =>
    sendCommand({ do: "vote", turn_s: Number(target.value) || null });
  const next = next_turn_s === turn_s ? "" : ` From the next turn: ${duration(next_turn_s)}.`;
  return [
    h("p", `A turn lasts ${duration(turn_s)}.${next}`),
    labelled(
      "Vote for a turn length",
      h("select", { onchange }, h("option", { value: "" }, "No vote"), choices),
    ),
    h("p.dim", "Longer turns take a majority. Shorter ones take everyone."),
    notificationSwitch(),
  ];
}

/** @param {Match} match */
export function playersPanel(match) {
  const resign = () =>
    confirmFirst(
      "Resign this match?",
      "You lose your castles and armies. This cannot be undone.",
      "Resign",
      () => sendCommand({ do: "resign" }),
    );
  const players = match.seats.map((seat, index) => playerRow(match, seat, index));
  return [
    group("Players", players),
    isPlaying() && group("Speed", speedVote(match)),
    group("Settings", [settingsInWords(match.settings)]),
    isPlaying() && h("button.danger", { onclick: resign }, "Resign"),
  ];
}
