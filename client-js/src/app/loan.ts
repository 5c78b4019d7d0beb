// An app as one thread borrows it: the request's `app` key, and the tools that work the page.

import { lendable, type ToolSpec, toJsonSchema } from "../tools.ts";
import type { Chunk, PageChange, Published, Ran, RevisedProposal } from "../wire.ts";
import type { AppState } from "./app.ts";
import { type Catalog, catalogOf } from "./catalog.ts";
import { Visit } from "./visit.ts";

export class Loan {
  readonly #app: AppState;
  readonly #heard = new Set<string>();

  constructor(app: AppState) {
    this.#app = app;
  }

  page(): PageChange {
    return this.#app.page();
  }

  pageKey(): string {
    return this.#app.pageKey();
  }

  settled(): Promise<void> {
    return this.#app.settled();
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

  /** The page's actions. The server builds navigate, filter and sort. */
  specs(): Record<string, ToolSpec> {
    const controls = this.#app.controlNames();
    const actions = [...this.#app.actions.all()].filter(([name]) => !controls.includes(name));
    return Object.fromEntries(
      actions.flatMap(([name, { title, description = title, input }]) =>
        lendable(`action "${name}"`, () => {
          const parameters = input ? toJsonSchema(input) : { type: "object", properties: {} };
          return [name, { description, parameters }] as const;
        }),
      ),
    );
  }

  /** `shown` is the key of the page that the model was shown. */
  visit(shown: string): Visit {
    return new Visit(this.#app, shown);
  }
}
