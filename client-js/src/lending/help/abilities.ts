// What the app can do: its routes, with the actions that they declare, and its tools.

import type { ToolSpec } from "../../base/schemas.ts";
import { titleFromName } from "../../base/titles.ts";
import { callOf, isCall, type Message, textOf } from "../../storage/messages.ts";
import type { ListedRoute } from "../adapters.ts";
import { catalogued } from "../catalog.ts";
import type { Entry } from "./finder.ts";
import { MOST_TOOLS, type Searched } from "./given.ts";
import { Shortlist, type Use } from "./shortlist.ts";
import type { Terms } from "./terms.ts";
import { actionTitles, type Findings } from "./told.ts";

const FOUND_ROUTES = 14;
const FOUND_TOOLS = 30;
/** The page's actions, its forms, the look-ups and the host's tools are each given whole if they are no more than this. */
const FEW_TOOLS = 20;

type Specs = Record<string, ToolSpec>;

export function usesIn(messages: readonly Message[]): Use[] {
  return messages.flatMap((message): Use[] => {
    if (message.role === "user") return [{ said: textOf(message) }];
    return message.parts.filter(isCall).map((part) => {
      const { name, input } = callOf(part);
      if (name === "search") return { searched: String(Object(input).query) };
      return { used: name === "navigate" ? [Object(part.output).was?.to, Object(input).to] : [name] };
    });
  });
}

function routeEntry(route: ListedRoute): [string, Entry] {
  const { path, title, purpose, actions = [] } = route;
  const descriptions = actions.map((action) => Object(action).description);
  const about = [purpose, ...actionTitles(route)].join(" ");
  return [path, { title, about, headings: titleFromName(path), text: descriptions.join(" ") }];
}

export class Abilities {
  readonly #app: Searched;
  readonly #routes: Shortlist;
  readonly #tools: Shortlist;

  constructor(app: Searched, terms: Terms) {
    this.#app = app;
    this.#routes = new Shortlist(terms, FOUND_ROUTES);
    this.#tools = new Shortlist(terms, FOUND_TOOLS);
  }

  find(query: string, specs: Specs): Pick<Findings, "routes" | "tools"> {
    const routes = this.#app.router.routes();
    const paths = this.#routes.among(routes.map(routeEntry)).find(query);
    return {
      routes: paths.flatMap((path) => routes.find((route) => route.path === path) ?? []),
      tools: this.#among(specs, this.#scarce(specs))
        .find(query)
        .map((name) => [name, specs[name]?.description ?? ""]),
    };
  }

  /** Those beyond the catalog that the conversation has a use for, and the one that is open. */
  routes(uses: Use[]): ListedRoute[] {
    const { router } = this.#app;
    const routes = router.routes();
    const paths = [...this.#routes.among(routes.map(routeEntry)).after(uses), router.location().to];
    const listed = new Set(catalogued(routes).map(({ path }) => path));
    return [...new Set(paths)].flatMap(
      (path) => routes.find((route) => route.path === path && !listed.has(path)) ?? [],
    );
  }

  specs(all: Specs, uses: Use[]): Specs {
    const scarce = this.#scarce(all);
    if (scarce.size === 0) return all;
    const names = [
      ...Object.keys(all).filter((name) => !scarce.has(name)),
      ...this.#among(all, scarce).after(uses),
    ];
    return Object.fromEntries(names.map((name) => [name, all[name] as ToolSpec]));
  }

  /** The tools that are given only when they matter. The package's own are always given. */
  #scarce(all: Specs): Set<string> {
    const [app, names] = [this.#app, Object.keys(all)];
    if (names.length <= MOST_TOOLS) return new Set();
    const { actions, lookups } = app;
    const declared = names.filter((name) => !actions.get(name)?.work);
    const groups = [
      declared.filter((name) => actions.get(name)?.runForAssistant),
      declared.filter((name) => actions.has(name) && !actions.get(name)?.runForAssistant),
      declared.filter((name) => !actions.has(name) && lookups.has(name)),
      declared.filter((name) => !actions.has(name) && !lookups.has(name) && !app.featureTool(name)),
    ];
    return new Set(groups.filter((group) => group.length > FEW_TOOLS).flat());
  }

  #among(all: Specs, names: Set<string>): Shortlist {
    const { actions, lookups } = this.#app;
    const entry = (name: string): Entry => ({
      title: `${titleFromName(name)} ${(actions.get(name) ?? lookups.get(name))?.title ?? ""}`,
      about: all[name]?.description,
    });
    return this.#tools.among([...names].map((name) => [name, entry(name)]));
  }
}
