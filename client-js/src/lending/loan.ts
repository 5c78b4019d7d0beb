// An app as one thread borrows it: the request's `app` key, and the tools that work the page.

import type { ToolSpec } from "../base/schemas.ts";
import type { Chunk, PageChange, Published, Ran, RevisedProposal } from "../base/wire.ts";
import type { AppState } from "./app.ts";
import { type Catalog, catalogOf } from "./catalog.ts";
import { Visit } from "./visit.ts";

export class Loan {
  readonly #app: AppState;
  readonly #heard = new Set<string>();

  constructor(app: AppState) {
    this.#app = app;
  }

  /** The page, for sending to the model. */
  page(): PageChange {
    return this.#app.show();
  }

  pageKey(): string {
    return this.#app.pageKey();
  }

  settled(): Promise<unknown> {
    return this.#app.settling.settled();
  }

  catalog(): Promise<Catalog> {
    return catalogOf(this.#app.router);
  }

  async published(page: PageChange): Promise<Published> {
    return { v: 1, catalog: { hash: (await this.catalog()).hash }, ...page };
  }

  /** A stream is replayed after a reconnect, so each revision is passed on only once. */
  hear(chunk: Chunk): void {
    if (chunk.type !== "data-proposal" || this.#heard.has(chunk.id)) return;
    this.#heard.add(chunk.id);
    for (const show of this.#app.revisions) show((chunk.data as RevisedProposal).proposal as object);
  }

  takeRan(): Ran[] {
    return this.#app.ran.splice(0);
  }

  specs(): Record<string, ToolSpec> {
    return this.#app.specs();
  }

  /** `shown` is the key of the page that the model was shown. */
  visit(shown: string): Visit {
    return new Visit(this.#app, shown);
  }
}
