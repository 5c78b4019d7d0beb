// The rendered page as a lender, which `readPage` gives. All but its address is loaded by the first turn.

import type { ActiveQuery } from "../screen/merge.ts";
import type { Call } from "../storage/messages.ts";
import type { RouterAdapter } from "./adapters.ts";
import type { Feature } from "./feature.ts";
import type { Notes, Work } from "./job.ts";
import type { Lending } from "./lending.ts";
import type { Lent } from "./lent.ts";
import type { Ask } from "./questions.ts";
import type { Readiness } from "./settling.ts";

/** Give it to `createApp`. */
export interface Page {
  /** For an app that has none of its own. */
  readonly router: RouterAdapter;
  load(app: PageOwner): Promise<Reader>;
}

export interface PageOwner extends Lending {
  /** Nothing once the page is no longer lent. */
  readonly reader: Reader | undefined;
  mayLeave(ask: Ask): Promise<boolean>;
}

export interface Reader extends Feature {
  /** What the host lends under the same name comes first. */
  readonly lent: Lent[];
  /** The page's text, tables, links and buttons. */
  queries(): ActiveQuery[];
  tables(): ActiveQuery[];
  /** The calls that come next are answers to what the model was last shown. */
  beginStep(): void;
  describe(call: Call): Notes | undefined;
  /** `navigate`, to one of the page's links. */
  follow: Work;
  /** Follows what a call does to the page, until `end`. */
  watch(call: Call, standing: Standing): Watch;
  /** The latest change of address is a running call's doing. */
  isMoving(): boolean;
  /** Whether this document has begun the call, and so will see it end. */
  hasBegun(call: string): boolean;
  /** If one of these calls loaded this document, says which, once the page has settled. */
  arrival(calls: Call[]): Promise<Arrival | undefined>;
}

/** How a call stands, at the moment that it is asked. */
export interface Standing {
  /** It alone is running, and the person has done nothing since it began. */
  isAlone(): boolean;
  /** The calls that have yet to begin. */
  waiting(): string[];
}

export interface Watch {
  /** What the call has come to, before the page is shown again. */
  hear(outcome: object): void;
  settled(): Promise<Readiness>;
  end(): void;
}

export interface Arrival {
  call: string;
  waiting: string[];
  outcome: object;
  readiness: Readiness;
}
