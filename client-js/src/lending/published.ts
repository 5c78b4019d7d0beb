// What mounted pages have published.

import type { Schema } from "../base/schemas.ts";
import type { RanItem } from "../base/wire.ts";

export interface Action<Input = never> {
  name: string;
  /** As the command palette and the chat show it. */
  title: string;
  /** For the model. The default is the title. */
  description?: string;
  input?: Schema<Input>;
  /** A question that the person must say yes to first. */
  confirm?: string | ((input: Input) => string | Promise<string>);
  /** What the chat says once it has run, such as "Cancelled order 12". The default is the title and the input. */
  done?: (input: Input) => string;
  /** Throw to fail. In later turns the model knows the first ten `items` that it returns, and its `was`. */
  run(input: Input): unknown;
}

/** Reads something that need not be on the page. It must change nothing, since it runs unasked from any page. */
export interface Lookup<Input = never> {
  name: string;
  /** As the chat shows it. The default is the name. */
  title?: string;
  /** For the model. */
  description: string;
  input?: Schema<Input>;
  /** Throw to fail. In later turns the model knows the first ten `items` that it returns. */
  run(input: Input): unknown;
}

/** An action as the package itself may lend it. */
export interface PageAction extends Omit<Action, "run"> {
  /** The command palette does not list it. */
  isForAssistant?: boolean;
  /** `ask` shows a confirm card, and throws if the call may no longer go on. */
  run(input: never, ask: (question: string) => Promise<boolean>): unknown;
}

/** The form of an action's result that the assistant can refer to afterwards. */
export interface Found {
  items: RanItem[];
  total?: number;
}

export interface FilterControl<Values extends object = object> {
  /** An object whose properties are all optional. */
  schema: Schema<Values>;
  values: Values;
  /** Sets exactly these filters. Put them in the URL, so that Back undoes it. */
  apply(values: Values): unknown;
}

export interface Sorting<Field extends string = string> {
  field: Field;
  direction: "asc" | "desc";
}

export interface SortControl<Field extends string = string> {
  fields: readonly Field[];
  current?: Sorting<Field>;
  apply(sorting: Sorting<Field>): unknown;
}

/** Values by name. Of two with one name the later wins, until it is withdrawn. */
export class Registry<T> {
  #entries: { name: string; read: () => T }[] = [];
  readonly #listeners = new Set<() => void>();
  #version = 0;

  /** `read` gives the value as of the newest render. Returns a function that withdraws it. */
  add(name: string, read: () => T): () => void {
    const entry = { name, read };
    this.#set([...this.#entries, entry]);
    return () => this.#set(this.#entries.filter((other) => other !== entry));
  }

  get(name: string): T | undefined {
    return this.#entries.findLast((entry) => entry.name === name)?.read();
  }

  all(): Map<string, T> {
    return new Map(this.#entries.map(({ name, read }) => [name, read()]));
  }

  readonly version = (): number => this.#version;

  readonly subscribe = (listener: () => void): (() => void) => {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  };

  #set(entries: { name: string; read: () => T }[]): void {
    this.#entries = entries;
    this.#version++;
    for (const listener of this.#listeners) listener();
  }
}
