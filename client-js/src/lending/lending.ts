// An app, as a feature sees it.

import type { ActiveQuery } from "../screen/merge.ts";
import type { Redaction } from "../screen/redaction.ts";
import type { Screen } from "../screen/screen.ts";
import type { CacheAdapter, RouterAdapter } from "./adapters.ts";
import type { Collection } from "./collections/collection.ts";
import type { Lent, Lookup, PageAction } from "./lent.ts";
import type { Settling } from "./settling.ts";

export interface Lending {
  readonly router: RouterAdapter;
  readonly cache?: CacheAdapter;
  readonly collections: readonly Collection[];
  /** The rendered page, while it is lent. */
  readonly rendered?: unknown;
  readonly settling: Settling;
  readonly lookups: ReadonlyMap<string, Lookup>;
  readonly actions: Map<string, PageAction>;
  readonly lent: Lent[];
  lend(read: () => Lent): () => void;
  screen(): Screen;
  /** `more` names further fields to hide. */
  redaction(more?: string[]): Redaction;
  /** The page's data, uncut, less what the host's `select` leaves out. Nothing in it is hidden yet. */
  queries(): ActiveQuery[];
}
