// The page at one moment, read again only once it has changed.

import type { Readiness } from "../lending/settling.ts";
import type { Redaction } from "../screen/redaction.ts";
import { Activity, CHANGES } from "./activity.ts";
import { type Box, look, type Sight } from "./boxes.ts";
import { controlsIn, type Found } from "./handles.ts";
import type { Reading } from "./lent-page.ts";
import { type Line, linesOf, messagesIn } from "./outline.ts";
import { type OpenerRow, Rows } from "./rows.ts";
import { type Table, tablesIn } from "./tables.ts";
import { targetsOf } from "./targets.ts";

/** A reading is used for a message or a press only if it is as new as this. */
const FRESH_MS = 500;
/** After these the page may look different, with no change to its elements. */
const EVENTS = "input change reset toggle resize transitionend animationend popstate".split(" ");

export interface WholeReading extends Reading {
  controls: Found[];
  targets: Map<Found, string>;
  dialog?: Box;
  tables: Table[];
  lines: Line[];
  messages: string[];
  shadowRoots: ShadowRoot[];
  /** When it was made. */
  at: number;
}

function readingOf(
  sight: Sight,
  shadowRoots: ShadowRoot[],
  redaction: Redaction,
  openerRow: OpenerRow,
): WholeReading {
  const tables = tablesIn(sight.boxes, redaction);
  const lines = linesOf(sight, tables, redaction);
  const controls = controlsIn(sight.boxes, new Rows(tables, lines, redaction, openerRow));
  return {
    controls,
    targets: targetsOf(controls),
    fields: controls.flatMap(({ kind, element }) => (kind === "field" ? element : [])),
    modal: sight.modal?.element,
    dialog: sight.modal,
    tables,
    lines,
    messages: messagesIn(sight, redaction),
    shadowRoots,
    at: performance.now(),
  };
}

export class Readings {
  readonly #redaction: () => Redaction;
  readonly #openerRow: OpenerRow;
  readonly #observer = new MutationObserver(() => this.forget());
  #last?: { reading: WholeReading; address: string; listening: AbortController };

  constructor(redaction: () => Redaction, openerRow: OpenerRow) {
    this.#openerRow = openerRow;
    this.#redaction = redaction;
  }

  now(): WholeReading {
    if (this.#observer.takeRecords().length > 0 || this.#last?.address !== location.href) this.forget();
    if (this.#last) return this.#last.reading;
    const [roots, listening] = [[] as ShadowRoot[], new AbortController()];
    const reading = readingOf(
      look((root) => roots.push(root)),
      roots,
      this.#redaction(),
      this.#openerRow,
    );
    for (const root of [document, ...roots]) this.#observer.observe(root, CHANGES);
    for (const type of EVENTS)
      addEventListener(type, this.#hear, { capture: true, signal: listening.signal });
    this.#last = { reading, address: location.href, listening };
    return reading;
  }

  fresh(): WholeReading {
    this.expire();
    return this.now();
  }

  /** A script can set a field, and a pointer or a style sheet can reveal something, with no sign of it. */
  expire(): void {
    if (this.#last && performance.now() - this.#last.reading.at > FRESH_MS) this.forget();
  }

  /** `isNew` is for a page that has only just loaded. */
  settled(isNew = false): Promise<Readiness> {
    const activity = new Activity(this.now().shadowRoots, isNew);
    return activity.settled().finally(() => activity.end());
  }

  forget(): void {
    this.#observer.disconnect();
    this.#last?.listening.abort();
    this.#last = undefined;
  }

  readonly #hear = ({ target }: Event): void => {
    if (Object(target).localName !== "lendhand-panel") this.forget();
  };
}
