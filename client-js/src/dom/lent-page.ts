// The rendered page, as the parts that work it see it.

import type { Lending } from "../lending/lending.ts";
import type { Lent } from "../lending/lent.ts";

export interface Control {
  element: HTMLElement;
  /** A link opens a page, a field holds a value, and a button is anything else that can be pressed. */
  kind: "link" | "button" | "field";
  name: string;
  /** Names the row, list item or card that it is in. */
  row?: string;
  /** What the model calls it: its name, with its row or a number where others have that name too. */
  handle: string;
  /** A link's address, if it is within this origin. */
  path?: string;
  /** All that is written in its row. */
  beside?(): string;
}

/** What is seen at one moment, in the document's order. While a modal is open, that is only what is in it. */
export interface Reading {
  controls: Control[];
  /** The elements of the controls that are fields: the browser's own, ARIA's, and editable text. Passwords too. */
  fields: HTMLElement[];
  modal?: HTMLElement;
}

export interface LentPage {
  readonly app: Lending;
  /** It costs nothing while the page has not changed. */
  read(): Reading;
  /** The control that the model was shown under this name or handle. Throws a sentence for the model if there is not just one, or it has gone. */
  find(control: string): Control;
  /** Like `app.lend`, but whatever the host lends under the same name comes first. */
  lend(read: () => Lent): () => void;
  /** Waits until the page has stopped changing. */
  settled(): Promise<void>;
}
