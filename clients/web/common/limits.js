// The shared pages' bounds.

// Both are far past the server's rules, so that its reason is shown, yet short enough for a frame.
export const MAX_NAME_CHARACTERS = 100;
export const MAX_PASSWORD_CHARACTERS = 200;
// So many fit in a request's headers, whatever their names.
export const MAX_COOKIES = 20;
