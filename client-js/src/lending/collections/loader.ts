// Whether there are records to query.

import type { Message } from "../../storage/messages.ts";
import type { Feature } from "../feature.ts";
import type { Lending } from "../lending.ts";
import type { Collection } from "./collection.ts";

export function loadRecords(
  _app: Lending,
  _collections: Collection[],
  _messages: readonly Message[],
): Promise<Feature> | undefined {
  return undefined;
}
