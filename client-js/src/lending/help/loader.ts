// Whether there is anything to search.

import type { Feature } from "../feature.ts";
import type { Lending } from "../lending.ts";

export type Help = string | string[];

export function loadSearch(_app: Lending, _help: Help | undefined): Promise<Feature> | undefined {
  return undefined;
}
