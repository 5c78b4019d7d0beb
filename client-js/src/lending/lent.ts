// What a page can lend.

import type { Schema } from "../base/schemas.ts";
import type { RanItem, RevisedProposal } from "../base/wire.ts";
import type { Undoable } from "../storage/messages.ts";
import type { Work } from "./job.ts";
import type { Effect } from "./policy.ts";
import type { Ask } from "./questions.ts";

export interface Action<Input = never> {
  name: string;
  /** As the command palette and the chat show it. */
  title: string;
  /** For the model. The default is the title. */
  description?: string;
  input?: Schema<Input>;
  /** The question on its card, which is otherwise its title and input. With `false` the assistant runs it unasked. */
  confirm?: boolean | string | ((input: Input) => string | Promise<string>);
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

/** Each property is read whenever it is needed, so it may be a getter. */
export interface Lendable<
  Inputs extends unknown[] = never[],
  Values extends object = object,
  Field extends string = string,
> {
  actions?: { readonly [At in keyof Inputs]: Action<Inputs[At]> };
  filters?: FilterControl<Values>;
  sort?: SortControl<Field>;
  /** JSON values that the model is shown, or functions that give them. */
  meta?: Record<string, unknown>;
  /** While it is true, the assistant asks before it takes the person to another page. */
  unsaved?: boolean;
}

/** What the package's own actions may do as they run. */
export interface Running {
  /** Shows a card, and throws if the call may no longer go on. */
  ask: Ask;
  /** Says how to take the call back. */
  undoable(change: Pick<Undoable, "before" | "after">): void;
}

export interface PageAction extends Omit<Action, "run">, Partial<Pick<Action, "run">> {
  /** The default is a change. */
  effect?: Effect;
  /** Gives what the model must have meant, if that is not its input. */
  mend?(input: unknown): object | undefined;
  /** In place of `run`, for one that the command palette does not list. It may give `{ declined: true }`. */
  runForAssistant?(input: never, running: Running): unknown;
  /** The same, for one that checks its input and asks for itself. No other call of its step runs meanwhile. */
  work?: Work;
}

export type Undo = () => unknown;

/** All that the package itself may lend. */
export interface Lent extends Omit<Lendable, "actions"> {
  actions?: readonly (PageAction | undefined)[];
  /** The page, as it is at this moment, is being sent to the model. */
  shown?(): void;
  revised?(revision: RevisedProposal): void;
  /** Gives what takes a call of this tool back, if this lender can do that now. */
  undoOf?(tool: string, undoable: Undoable): Undo | undefined;
}
