// Finds the row, list item or card that a control is in, and what names it.

import type { Redaction } from "../screen/redaction.ts";
import { around, type Box, isWorked, textIn, within } from "./boxes.ts";
import { shortened } from "./naming.ts";
import { isMenu, type Line, scrubbed } from "./outline.ts";
import { rowNames, type Table } from "./tables.ts";

const ITEMS = new Set(["row", "listitem", "article"]);
/** It is the same in every row. */
const IS_LABEL = /[:：]\s*$/;
const WORDS = /[\p{L}\p{N}]/u;

function isInHeading(box: Box): boolean {
  return box.role === "columnheader" || !!around(box, ({ role }) => role === "columnheader");
}

export interface Place {
  name: string;
  /** All that the model may know of what is written there. */
  text(): string;
  /** The heading of the control's column. */
  column?: string;
}

/** The row of the button that revealed this element, if one did. */
export type OpenerRow = (element: HTMLElement) => string | undefined;

export class Rows {
  readonly #openerRow: OpenerRow;
  readonly #redaction: Redaction;
  /** For each of the tables' records, and for those of their cells that have a control. */
  readonly #tabled = new Map<Box, Place>();
  /** The cells and the values that are hidden from the model. */
  readonly #hidden = new Set<Box>();
  readonly #places = new Map<Box, Place>();
  readonly #leads = new Map<Box, Box | undefined>();
  readonly #cards = new Map<Box, Set<Box>>();

  constructor(tables: Table[], lines: Line[], redaction: Redaction, openerRow: OpenerRow) {
    this.#openerRow = openerRow;
    this.#redaction = redaction;
    for (const { box, term, text } of lines) if (term && redaction.hides(term, text)) this.#hidden.add(box);
    for (const table of tables) {
      const hidden = table.headings.map((heading) => redaction.hides(heading, ""));
      for (const [{ box, cells, texts }, name] of rowNames(table)) {
        const text = (): string => texts.filter((_, at) => !hidden[at]).join(" ");
        this.#tabled.set(box, { name, text });
        cells.forEach((cell, at) => {
          if (cell?.hasControl) this.#tabled.set(cell, { name, text, column: table.headings[at] });
          if (cell && hidden[at]) this.#hidden.add(cell);
        });
      }
    }
  }

  /** Its words would give away what is hidden. */
  hides(control: Box): boolean {
    return this.#hidden.size > 0 && !isWorked(control) && !!around(control, (box) => this.#hidden.has(box));
  }

  /** Its record in a table, if it is in one. */
  tabled(control: Box): Place | undefined {
    return (
      this.#tabled.get(control) ??
      this.#tabled.get(around(control, (box) => this.#tabled.has(box)) ?? control)
    );
  }

  /** Its record, list item or card. A menu has only that of the button which opened it. */
  of(control: Box): Place | undefined {
    const [tabled, opener] = [this.tabled(control), this.#openerRow(control.element)];
    if (opener && !tabled && control.kind !== "field") return { name: opener, text: () => opener };
    if (tabled || around(control, isMenu) || isInHeading(control)) return tabled;
    const isItem = (box: Box): boolean =>
      (ITEMS.has(box.role) || box.isGuess || this.#isCard(box)) && !!this.#leadOf(box);
    return this.#placeOf(around(control, isItem), control);
  }

  /** The nearest box around it that has words and none of its namesakes. */
  apart(control: Box, isShared: (box: Box) => boolean): Place | undefined {
    const box = around(control, (outer) => isShared(outer) || this.#placeOf(outer, control));
    return box && !isShared(box) ? this.#placeOf(box, control) : undefined;
  }

  #placeOf(box: Box | undefined, control: Box): Place | undefined {
    const lead = box && this.#leadOf(box);
    if (!box || !lead || (lead.start >= control.start && lead.end <= control.end)) return undefined;
    const said = (one: Box): string => scrubbed(textIn(one, isWorked), this.#redaction);
    const place = this.#places.get(box) ?? { name: shortened(said(lead)), text: () => said(box) };
    this.#places.set(box, place);
    return place;
  }

  /** The box whose text names this one: its heading, or else the first with words of its own. */
  #leadOf(box: Box): Box | undefined {
    if (this.#leads.has(box)) return this.#leads.get(box);
    let lead: Box | undefined;
    for (const child of isWorked(box) ? [] : box.children) {
      const found =
        typeof child === "string"
          ? WORDS.test(child) && !IS_LABEL.test(child)
            ? box
            : undefined
          : this.#leadOf(child);
      if (!lead || (found?.role === "heading" && lead.role !== "heading")) lead = found;
    }
    if (lead && box.role === "heading") lead = box;
    this.#leads.set(box, lead);
    return lead;
  }

  /** It has a sibling of the same class, and each has words and a button or a link but no field to type in. */
  #isCard(box: Box): boolean {
    const { parent } = box;
    if (!parent) return false;
    const isFilled = (one: Box): boolean =>
      one.hasControl &&
      !one.kind &&
      !!one.element.getAttribute("class") &&
      !!this.#leadOf(one) &&
      within(one, ({ role }) => role === "textbox" || role === "table").length === 0;
    if (!this.#cards.has(parent)) {
      const siblings = within(parent, () => true).filter(({ hasControl }) => hasControl);
      const kinds = Map.groupBy(siblings, ({ element }) => `${element.localName} ${element.classList[0]}`);
      const cards = [...kinds.values()].map((kind) => (kind.length > 1 ? kind.filter(isFilled) : []));
      this.#cards.set(parent, new Set(cards.filter(({ length }) => length > 1).flat()));
    }
    return !!this.#cards.get(parent)?.has(box);
  }
}
