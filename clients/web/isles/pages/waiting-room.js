// A match before its start, or as it looks to someone who came too late for a seat.

import { copyField, loopbackWarning } from "../../common/ui/copy-field.js";
import { confirmFirst, openDialog } from "../../common/ui/dialog.js";
import { h, patch } from "../../common/ui/dom.js";
import { iconButton } from "../../common/ui/icons.js";
import { addressOf } from "../router.js";
import { sendCommand } from "../session.js";
import { mySeat, raceOf, state } from "../state.js";
import { sideColour } from "../ui/colours.js";
import { emblem } from "../ui/emblems.js";
import { icon } from "../ui/icons.js";
import { seatName } from "../ui/text.js";
import { seatCaption } from "../ui/widgets.js";
import { chatBox } from "./chat.js";
import { masthead } from "./masthead.js";
import { racePicker } from "./races.js";
import { settingsInWords } from "./settings.js";

/**
 * @param {string} verb @param {string | null | undefined} current
 * @param {{do: "sit"} | import("../../sdk/isles/messages.js").SetComputer} request
 */
function chooseRace(verb, current, request) {
  const picker = racePicker(current);
  async function onclick() {
    if (await sendCommand({ ...request, race: picker.chosen() })) dialog.close();
  }
  const actions = h("div.actions.pinned", h("button.primary", { onclick }, verb));
  const dialog = openDialog("Choose a race", "wide", picker.element, actions);
}

/** @param {Match} match @param {Seat} seat @param {number} index */
function seatActions(match, seat, index) {
  /** @param {{do: "sit"} | import("../../sdk/isles/messages.js").SetComputer} request */
  function change(request) {
    const onclick = () => chooseRace("Choose", seat.race, request);
    return h("button", { onclick, "aria-label": `Change race of ${seat.name}` }, "Race");
  }
  const computer = /** @type {const} */ ({ do: "computer", seat: index });
  if (index === match.seat) return change({ do: "sit" });
  if (match.seat !== 0) return null;
  if (seat.name === null)
    return h("button", { onclick: () => sendCommand(computer) }, icon("plus"), "Add computer");
  const remove = () => sendCommand({ ...computer, seated: false });
  return seat.is_computer && [change(computer), iconButton("close", `Remove ${seat.name}`, remove)];
}

/** @param {Match} match @param {Seat} seat @param {number} index */
function seatRow(match, seat, index) {
  const notes = [raceOf(seat.race)?.name, index === 0 && "host", index === match.seat && "you"];
  return h(
    "li.seat",
    { key: index, class: seat.name === null && "free", style: { "--side": sideColour(index) } },
    seat.name === null ? h("span.emblem.vacant") : emblem(seat.race),
    seatCaption(seat.name ?? "Free seat", notes),
    match.state === "waiting" && seatActions(match, seat, index),
  );
}

/** What to say, and the buttons to offer. @param {Match} match @returns {[string, Child]} */
function nextStep(match) {
  const hasRoom = match.seats.some((seat) => seat.name === null);
  const resign = () => sendCommand({ do: "resign" });
  if (match.state !== "waiting")
    return [`This match is in turn ${match.turn}. Its map opens to all when it ends.`, null];
  if (match.seat === 0) {
    const callOff = () =>
      confirmFirst("Call the match off?", "It is removed for everyone.", "Call it off", resign);
    return [
      hasRoom ? "Computer players take any seats that are still free at the start." : "Every seat is taken.",
      [
        h("button.quiet", { onclick: callOff }, "Call off"),
        h("button.primary", { onclick: () => sendCommand({ do: "start" }) }, "Start match"),
      ],
    ];
  }
  if (mySeat())
    return [`Waiting for ${seatName(0)} to start.`, h("button.quiet", { onclick: resign }, "Leave seat")];
  if (!hasRoom) return ["Every seat is taken.", null];
  const join = () => chooseRace("Take a seat", undefined, { do: "sit" });
  return [`${seatName(0)} has a seat for you.`, h("button.primary", { onclick: join }, "Join this match")];
}

/** @returns {Page} */
export function roomPage() {
  const [top, seating, settings] = [h("div"), h("div.stack"), h("div")];
  const chat = chatBox();
  const link = location.origin + location.pathname + addressOf(state.match?.id ?? null);
  const invitation = h("section.card", h("h2", "Invite friends"), copyField("Link", link), loopbackWarning());
  const main = h(
    "main.column.room",
    h("div.stack", h("section.card", seating), invitation),
    h(
      "div.stack",
      h("section.card", h("h2", "Chat"), chat.element),
      h("section.card", h("h2", "Settings"), settings),
    ),
  );
  return {
    element: h("div.page.dusk", top, main),
    update() {
      const { match } = state;
      if (!match) return;
      const [advice, buttons] = nextStep(match);
      patch(top, masthead());
      const seats = match.seats.map((seat, index) => seatRow(match, seat, index));
      const actions = buttons && h("div.actions", buttons);
      patch(seating, h("h1", match.title), h("ul.seats", seats), h("p.dim", advice), actions);
      patch(settings, settingsInWords(match.settings));
      invitation.hidden = match.state !== "waiting";
      chat.update();
    },
  };
}
