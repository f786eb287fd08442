// The bounds of Isles' page.

// Whose land is kept in storage, which a browser limits to a few megabytes.
export const MAX_SAVED_MATCHES = 6;
// A side of an isle's cached picture, which bounds the memory of a close zoom.
export const MAX_SPRITE_PIXELS = 2048;
