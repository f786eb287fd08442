// The bounds of GREED's page.

// Of animation in one frame, so that a stall skips none.
export const MAX_FRAME_STEP_S = 0.1;
// A longer move is a teleport, and is not animated.
export const MAX_GLIDE_TILES = 10;
// These keep the frame rate up in a large battle. The oldest go first.
export const MAX_SPARKS = 100;
export const MAX_TALLIES = 48;
export const MAX_VOLLEYS = 32;
export const MAX_CAPTIONS = 30;
// The oldest is dropped: the log has said it too.
export const MAX_WAITING_BANNERS = 4;
export const MAX_LOG_LINES = 200;
// Of parties and of clans, each.
export const MAX_INVITATIONS = 5;
// In one batch. A battle of 625 units has about half as many.
export const MAX_QUADS = 1 << 16;
// Rows of the inspector, so that it fits a phone.
export const MAX_FORECASTS = 7;
// Portraits and badges. Each is a few kilobytes.
export const MAX_PICTURES = 1024;
// Sharper text would cost more than a phone's eye can tell.
export const MAX_PIXEL_RATIO = 2;
