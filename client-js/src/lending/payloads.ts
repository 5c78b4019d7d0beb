// What an app can make. A declaration takes effect when its module is loaded.

import { Listeners } from "../base/listeners.ts";
import { lendable, parse, type Schema, toJsonSchema } from "../base/schemas.ts";
import type { Payload, PayloadShape } from "../base/wire.ts";
import type { Destination } from "./adapters.ts";

interface Declared<Value> {
  /** The `kind` that the model asks for. */
  name: string;
  title: string;
  /** Tells the model what this is, and how to fill it in. */
  description: string;
  /** Mark a string with `format: "query"` to have it grounded. */
  input: Schema<Value>;
  /** Raise it when the schema changes in a way that an older client cannot read. The default is 1. */
  v?: number;
  /** The card's text. The default is the title. */
  label?(value: Value): string;
  /** Whether it can be made now. */
  available?(): boolean;
}

export interface Opener {
  /** Resolves when the page has mounted. */
  go(destination: Destination): Promise<void>;
}

export interface PayloadDeclaration<Value = unknown> extends Declared<Value> {
  /** Runs when the person opens the card. It should show the value, and leave saving to the page. */
  run(value: Value, app: Opener): unknown;
}

const declarations = new Map<string, PayloadDeclaration>();

/** A later declaration replaces an earlier one of the same name. */
export function declarePayload<Value>(declaration: PayloadDeclaration<Value>): PayloadDeclaration<Value> {
  declarations.set(declaration.name, declaration as PayloadDeclaration);
  return declaration;
}

export interface Draft<Value> {
  /** New each time that a card is opened. Use it as the form's `key`. */
  id: number;
  value: Value;
}

/** Holds a draft from the click on its card until its form has gone. */
export class DraftSlot<Value> {
  #draft?: Draft<Value>;
  #opened = 0;
  readonly #readers = new Listeners();

  readonly read = (): Draft<Value> | undefined => this.#draft;

  readonly subscribe = (reader: () => void): (() => void) => {
    const remove = this.#readers.add(reader);
    return () => {
      remove();
      // Strict Mode unsubscribes and subscribes again at once.
      queueMicrotask(() => this.dropIfUnread());
    };
  };

  put(value: Value): void {
    this.#draft = { id: ++this.#opened, value };
    this.#readers.tell();
  }

  dropIfUnread(): void {
    if (this.#readers.size === 0) this.#draft = undefined;
  }
}

export interface DraftDeclaration<Value> extends PayloadDeclaration<Value> {
  readonly slot: DraftSlot<Value>;
}

/** Declares a form. Its card goes to `open`, where the form reads `useDraft` for its starting values. */
export function declareDraft<Value>({
  open,
  ...rest
}: Declared<Value> & { open: Destination }): DraftDeclaration<Value> {
  const slot = new DraftSlot<Value>();
  const run = async (value: Value, app: Opener): Promise<void> => {
    slot.put(value);
    await app.go(open).finally(() => slot.dropIfUnread());
  };
  return Object.assign(declarePayload({ ...rest, run }), { slot });
}

export function shapes(): PayloadShape[] {
  return [...declarations.values()]
    .filter(({ available }) => available?.() ?? true)
    .flatMap(({ name, v = 1, title, description, input }) =>
      lendable(`payload "${name}"`, () => ({ name, v, title, description, schema: toJsonSchema(input) })),
    );
}

export interface Openable {
  title: string;
  label: string;
  open(app: Opener): Promise<unknown>;
}

/** Nothing for a kind that is unknown or newer than its declaration. Rejects if the value does not fit. */
export async function openable({ kind, v, value }: Payload): Promise<Openable | undefined> {
  const declaration = declarations.get(kind);
  if (!declaration || !(v <= (declaration.v ?? 1))) return undefined;
  // A copy each time, so that editing a form cannot change the conversation.
  const read = (): Promise<unknown> => parse(declaration.input, structuredClone(value));
  const { title, label } = declaration;
  const first = await read();
  return { title, label: label?.(first) || title, open: async (app) => declaration.run(await read(), app) };
}
