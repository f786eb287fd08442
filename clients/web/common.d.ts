type Child = Node | string | number | false | null | undefined | Child[];
type Page = { element: HTMLElement; update: () => void; close?: () => void };

/** What a game's page gives `startLogin`. */
interface Game {
  name: string;
  onConnect(): void;
  onCatalog(catalog: unknown): void;
  /** `isFirst` marks the first snapshot of a login. */
  onNotices(notices: unknown[], isSnapshot: boolean, isFirst: boolean): void;
  /** The page is back at the login form. */
  onLeave(): void;
  /** What the browser saved for the last player must go. */
  onPlayerChange(): void;
  /** How many matches a guest would lose, if that is known. */
  matchCount(): number | undefined;
  /** The game's own part of the account dialog. */
  accountOptions(): Child;
}
