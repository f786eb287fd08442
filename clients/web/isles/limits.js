// The bounds of Isles' page.

// These two are the server's.
export const MAX_CHAT_CHARACTERS = 200;
export const MAX_CHAT_LINES = 100;
// Whose land is kept in storage, which a browser limits to a few megabytes.
export const MAX_SAVED_MATCHES = 6;
// A side of an isle's cached picture, which bounds the memory of a close zoom.
export const MAX_SPRITE_PIXELS = 2048;
