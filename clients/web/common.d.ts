type Child = Node | string | number | false | null | undefined | Child[];
type Failure = { code: string; message: string };
type Page = { element: HTMLElement; update: () => void; close?: () => void };

/** What a game's page gives `startLogin`. */
interface Game {
  name: string;
  makeSession(login: import("./sdk/session.js").Login): import("./sdk/session.js").Session<object>;
  /** Its view has changed. `isFirst` marks the first snapshot of a login. */
  onUpdate(isSnapshot: boolean, isFirst: boolean): void;
  /** The page is back at the login form. */
  onLeave(): void;
  /** What the browser saved for the last player must go. */
  onPlayerChange(): void;
  /** What a guest would lose of this game, such as "2 matches". It is empty if there is nothing. */
  belongings(): string;
  /** The game's own part of the account dialog. */
  accountOptions(): Child;
}
