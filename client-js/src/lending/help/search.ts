// The `search` tool, and the choice among an app's many routes and tools. What does the searching loads when it is first needed.

import type { ToolSpec } from "../../base/schemas.ts";
import type { View } from "../../base/wire.ts";
import type { Message } from "../../storage/messages.ts";
import type { Calling, Feature, FeatureTool } from "../feature.ts";
import { described, importAnew, isCrowded, lastAsked, MOST_ROUTES, textOf } from "../shared.ts";
import { asksHow } from "./cues.ts";
import type { Help, Searched } from "./given.ts";
import type { Searcher } from "./searcher.ts";

const WITH_HELP =
  "Searches the app's help and its pages. Call it for any question on how or where to do something, or on how the app works. It does not find records.";
const WITHOUT_HELP =
  "Finds the app's pages and tools, of which you are shown only some. Call it when none that you have fits the request. It does not find records.";
/** Without it, a small model makes an answer up. */
const HINT =
  "Call search for this: the app's help may have the answer. If it is a request, call the tool that fits.";
const PARAMETERS = {
  type: "object",
  properties: {
    query: { type: "string", minLength: 1, description: "A few keywords, in the app's own language" },
  },
  required: ["query"],
};

export class Search implements Feature {
  readonly #app: Searched;
  readonly #help?: Help;
  #hostTools: number;
  #searcher?: Searcher;
  #hint?: string;
  /** All the tools that there are, as they last were. */
  #specs: Record<string, ToolSpec> = {};

  constructor(app: Searched, help: Help | undefined, hostTools: number) {
    this.#app = app;
    this.#help = help;
    this.#hostTools = hostTools;
  }

  async prepare(messages: readonly Message[]): Promise<void> {
    if (isCrowded(this.#app, this.#hostTools)) await this.#load();
    this.#searcher?.follow(messages);
    const asked = lastAsked(messages);
    const isOffered = !!this.#help && !!this.#app.featureTool("search");
    this.#hint = isOffered && asked && asksHow(textOf(asked)) ? HINT : undefined;
  }

  tools(): FeatureTool[] {
    const description = this.#help ? WITH_HELP : WITHOUT_HELP;
    return [{ name: "search", effect: "read", description, parameters: PARAMETERS, run: this.#run }];
  }

  specs(all: Record<string, ToolSpec>): Record<string, ToolSpec> {
    this.#specs = all;
    this.#hostTools = Object.keys(all).length - this.#app.actions.size - this.#app.lookups.size;
    return this.#searcher?.specs(all) ?? all;
  }

  view(view: View): View {
    const hinted = this.#hint ? { ...view, hint: this.#hint } : view;
    if (this.#app.router.routes().length <= MOST_ROUTES) return hinted;
    return { ...hinted, routes: described(this.#searcher?.routes() ?? []) };
  }

  async #load(): Promise<Searcher> {
    const { Searcher } = await import("./searcher.ts").catch(importAnew);
    const searcher = this.#searcher ?? (await Searcher.of(this.#app, this.#help));
    this.#searcher ??= searcher;
    return this.#searcher;
  }

  readonly #run = async (calling: Calling): Promise<object> =>
    (await this.#load()).search(calling, this.#specs);
}
