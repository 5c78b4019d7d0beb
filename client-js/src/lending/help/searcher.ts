// Searches the help and what the app can do, for one conversation at a time.

import type { ToolSpec } from "../../base/schemas.ts";
import type { Message } from "../../storage/messages.ts";
import type { ListedRoute } from "../adapters.ts";
import type { Calling } from "../feature.ts";
import { described, importAnew, LendhandError, MOST_ROUTES } from "../shared.ts";
import { Abilities, usesIn } from "./abilities.ts";
import type { Help, Searched } from "./given.ts";
import { askHost } from "./hosts-search.ts";
import type { Use } from "./shortlist.ts";
import type { HelpSite } from "./site.ts";
import { sourcesOf } from "./sources.ts";
import { type Terms, termsIn } from "./terms.ts";
import { type Findings, told } from "./told.ts";

/** Beside passages of the help, more routes than this distract a small model. */
const ROUTES_WITH_HELP = 2;

export class Searcher {
  readonly #app: Searched;
  readonly #help?: Help;
  readonly #terms: Terms;
  readonly #abilities: Abilities;
  #site?: HelpSite;
  #uses: Use[] = [];

  private constructor(app: Searched, help: Help | undefined, terms: Terms) {
    this.#app = app;
    this.#help = help;
    this.#terms = terms;
    this.#abilities = new Abilities(app, terms);
  }

  static async of(app: Searched, help: Help | undefined): Promise<Searcher> {
    const language = globalThis.document?.documentElement.lang || navigator.language;
    return new Searcher(app, help, await termsIn(language));
  }

  follow(messages: readonly Message[]): void {
    this.#uses = usesIn(messages);
  }

  specs(all: Record<string, ToolSpec>): Record<string, ToolSpec> {
    return this.#abilities.specs(all, this.#uses);
  }

  routes(): ListedRoute[] {
    return this.#abilities.routes(this.#uses);
  }

  async search({ input, signal, keep }: Calling, specs: Record<string, ToolSpec>): Promise<object> {
    const { query } = Object(input);
    if (typeof query !== "string" || !query.trim())
      throw new LendhandError("invalid-input", "`query` must be a few words to search for.");
    const { help, isPartial } = await this.#searchHelp(query, signal);
    const { routes, tools } = this.#abilities.find(query, specs);
    if (help?.length) routes.splice(ROUTES_WITH_HELP);
    this.#uses.push({ searched: query });
    const sources = sourcesOf(help ?? []);
    if (sources.length > 0) keep({ detail: { kind: "sources", data: sources } });
    return {
      done: true,
      ...told({ help: this.#app.redaction().copy(help), isPartial, routes, tools }),
      ...(this.#app.router.routes().length > MOST_ROUTES && { routes: described(routes) }),
    };
  }

  async #searchHelp(query: string, signal: AbortSignal): Promise<Pick<Findings, "help" | "isPartial">> {
    if (!this.#help) return {};
    if (typeof this.#help === "function") return { help: await askHost(this.#help, query, signal) };
    const { HelpSite } = await import("./site.ts").catch(importAnew);
    this.#site ??= new HelpSite([this.#help].flat(), this.#terms);
    return { help: await this.#site.search(query, signal), isPartial: this.#site.isPartial };
  }
}
