// What the assistant has filled in: the marks on it, and the way back.

import { newId } from "../../base/ids.ts";
import { type Field, isAlike } from "./field.ts";

const MARK = "data-lendhand-filled";

interface Change {
  /** What the field held just after. */
  value: unknown;
  elements: HTMLElement[];
  back(): Promise<unknown>;
}

export interface Fill {
  id: string;
  /** By the field's name, in the order that they were made. */
  changes: Map<string, Change>;
}

/** A list's cells answer for themselves. */
const holds = ({ value, hasRows }: Field, last: Change): boolean =>
  hasRows ? Object(value).length === Object(last.value).length : isAlike(value, last.value);

export class Fills {
  /** Oldest first. A field leaves a fill when anyone else changes it, or when it is saved. */
  #all: Fill[] = [];
  /** With the shadow that each had of its own. */
  readonly #marked = new Map<HTMLElement, string>();

  get names(): string[] {
    return [...new Set(this.#all.flatMap(({ changes }) => [...changes.keys()]))];
  }

  get last(): Fill | undefined {
    return this.#all.at(-1);
  }

  find(id: unknown): Fill | undefined {
    return this.#all.find((fill) => fill.id === id);
  }

  add(changes: Fill["changes"]): Fill {
    const fill = { id: newId(), changes };
    this.#all.push(fill);
    return fill;
  }

  /** Forgets the fields that no longer hold what they were filled with, or are saved, and marks the rest. */
  review(fields: Field[], isUnsaved: (field: Field) => boolean): void {
    const [names, marked] = [new Set<string>(), new Set<HTMLElement>()];
    for (const [name, last] of new Map(this.#all.flatMap(({ changes }) => [...changes]))) {
      const field = fields.find((one) => one.name === name);
      // One that is only out of sight, as it is behind a dialog, is as it was.
      const isHeld = field ? holds(field, last) && isUnsaved(field) : last.elements[0]?.isConnected;
      if (!isHeld) continue;
      names.add(name);
      for (const element of (field ?? last).elements) marked.add(element);
    }
    for (const { changes } of this.#all)
      for (const name of changes.keys()) if (!names.has(name)) changes.delete(name);
    this.#all = this.#all.filter(({ changes }) => changes.size > 0);
    this.#mark(marked);
  }

  /**
   * Gives the fields that it has put back. One that a later fill has changed again stays, and that fill now goes
   * back to what this one found.
   */
  async takeBack(fill: Fill): Promise<string[]> {
    if (!this.#all.includes(fill)) return [];
    const later = this.#all.slice(this.#all.indexOf(fill) + 1);
    this.#all = this.#all.filter((other) => other !== fill);
    const names: string[] = [];
    for (const [name, { back }] of [...fill.changes].reverse()) {
      const next = later.find(({ changes }) => changes.has(name))?.changes.get(name);
      if (next) next.back = back;
      else {
        // One that cannot be put back must not keep the others from it.
        await back().catch(() => {});
        names.unshift(name);
      }
    }
    return names;
  }

  #mark(elements: Set<HTMLElement>): void {
    for (const [element, shadow] of this.#marked) {
      if (elements.has(element)) continue;
      element.removeAttribute(MARK);
      element.style.boxShadow = shadow;
      this.#marked.delete(element);
    }
    for (const element of elements) {
      if (this.#marked.has(element)) continue;
      this.#marked.set(element, element.style.boxShadow);
      element.setAttribute(MARK, "");
      element.style.boxShadow = "var(--lendhand-filled, 0 0 0 3px #a78bfa88)";
    }
  }
}
