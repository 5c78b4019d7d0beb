// The feature that lends `query`, and the changes that the app's collections allow.

import type { View } from "../../base/wire.ts";
import { figureIn } from "../../data/cues.ts";
import { lastAsked, type Message, textOf } from "../../storage/messages.ts";
import type { Calling, Feature, FeatureTool } from "../feature.ts";
import type { Lending } from "../lending.ts";
import { importAnew } from "../shared.ts";
import type { Desk } from "./desk.ts";
import type { Overview } from "./overview.ts";
import { BRIEF_QUERY, CHANGES, examples, type Kind, QUERY, toolOf } from "./specs.ts";

const KINDS = ["create", "remove", "update"] as const;

export class Records implements Feature {
  readonly #app: Lending;
  #desk?: Desk;
  /** The turn that the overview was made for. */
  #turn?: string;
  #overview?: Overview;

  constructor(app: Lending) {
    this.#app = app;
  }

  /** An app with no collections loads the rest only once there is something to compute. */
  async prepare(messages: readonly Message[]): Promise<void> {
    const asked = lastAsked(messages);
    const turn = asked?.lendhand?.id;
    if (turn && turn === this.#turn) return;
    const isWanted = this.#app.collections.length > 0 || (asked && figureIn(textOf(asked)));
    this.#overview = isWanted ? await (await this.#load()).overview(messages) : undefined;
    this.#turn = turn;
  }

  tools(): FeatureTool[] {
    const run = (kind?: Kind) => async (calling: Calling) => (await this.#load()).run(calling, kind);
    return [
      {
        name: toolOf("query"),
        ...(this.#app.collections.length > 0 ? QUERY : BRIEF_QUERY),
        effect: "read",
        run: run(),
      },
      ...this.#kinds().map((kind) => ({
        name: toolOf(kind),
        ...CHANGES[kind],
        effect: "change" as const,
        run: run(kind),
      })),
    ];
  }

  system(): string {
    return this.#app.collections.length > 0 ? examples(["query", ...this.#kinds()]) : "";
  }

  view(view: View): View {
    const { queries = [], hint } = this.#overview ?? {};
    return { ...view, queries: [...queries, ...(view.queries ?? [])], ...(hint && { hint }) };
  }

  #kinds(): Kind[] {
    return KINDS.filter((kind) => this.#app.collections.some((collection) => collection[kind]));
  }

  async #load(): Promise<Desk> {
    const { Desk } = await import("./desk.ts").catch(importAnew);
    this.#desk ??= new Desk(this.#app);
    return this.#desk;
  }
}
