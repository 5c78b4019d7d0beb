// The features that an app uses, each loaded by the first turn that wants it.

import type { ToolSpec } from "../base/schemas.ts";
import type { View } from "../base/wire.ts";
import type { Message } from "../storage/messages.ts";
import type { Feature, FeatureTool } from "./feature.ts";

/** Loads a feature, or gives nothing while there is no use for it. */
export type Loader = (messages: readonly Message[]) => Promise<Feature | undefined> | undefined;

export class Features {
  readonly #loaders: Loader[];
  readonly #loaded = new Map<Loader, Feature>();

  constructor(loaders: Loader[]) {
    this.#loaders = loaders;
  }

  /** In the order of their loaders, so that requests start with the same bytes. */
  get all(): Feature[] {
    return this.#loaders.flatMap((loader) => this.#loaded.get(loader) ?? []);
  }

  get tools(): Map<string, FeatureTool> {
    return new Map(this.all.flatMap((feature) => feature.tools?.() ?? []).map((tool) => [tool.name, tool]));
  }

  get system(): string {
    return this.all.flatMap((feature) => feature.system?.() || []).join("\n\n");
  }

  /** Gives whether any is in use. */
  async prepare(messages: readonly Message[]): Promise<boolean> {
    for (const loader of this.#loaders) {
      const feature = this.#loaded.get(loader) ?? (await loader(messages));
      if (feature && !this.#loaded.has(loader)) this.#loaded.set(loader, feature);
    }
    // One may read what a later one lends.
    for (const feature of this.all) await feature.prepare?.(messages);
    return this.#loaded.size > 0;
  }

  specs(all: Record<string, ToolSpec>): Record<string, ToolSpec> {
    return this.all.reduce((specs, feature) => feature.specs?.(specs) ?? specs, all);
  }

  view(view: View): View {
    return this.all.reduce((shown, feature) => feature.view?.(shown) ?? shown, view);
  }
}
