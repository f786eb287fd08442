// An invitation is a link to this page, with the code in its fragment, which no server or log sees.

import { INVITATION_MARK } from "../sdk/greed/index.js";

/** @param {string} code */
export function linkTo(code) {
  return location.origin + location.pathname + INVITATION_MARK + code;
}

/** A chat program may have added a full stop or a bracket to the link. */
export function invitationInAddress() {
  return (
    (location.hash.startsWith(INVITATION_MARK) &&
      /^[\w-]+/.exec(location.hash.slice(INVITATION_MARK.length))?.[0]) ||
    ""
  );
}

export function forgetInvitation() {
  history.replaceState(null, "", location.pathname);
}
