// Whether there are records to query.

import { importAnew } from "../../base/imports.ts";
import type { Message } from "../../storage/messages.ts";
import type { Feature } from "../feature.ts";
import type { Lending } from "../lending.ts";
import { csvFiles } from "./attached.ts";
import type { Collection } from "./collection.ts";

/** An app whose pages may have lists gets `query` on all of them, so that its requests start alike. */
export function loadRecords(
  app: Lending,
  collections: readonly Collection[],
  messages: readonly Message[],
): Promise<Feature> | undefined {
  if (
    !(
      collections.length > 0 ||
      app.cache ||
      ("rendered" in app && app.rendered) ||
      csvFiles(messages).length > 0
    )
  )
    return undefined;
  return import("./records.ts").catch(importAnew).then(({ Records }) => new Records(app));
}
