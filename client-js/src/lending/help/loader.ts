// Whether there is anything to search.

import { importAnew } from "../../base/imports.ts";
import type { Feature } from "../feature.ts";
import { type Help, isCrowded, type Searched } from "./given.ts";

export function loadSearch(
  app: Searched,
  help: Help | undefined,
  hostTools = 0,
): Promise<Feature> | undefined {
  const given = typeof help === "function" || help?.length ? help : undefined;
  const isWanted =
    given || isCrowded(app, hostTools) || app.router.routes().some(({ actions }) => actions?.length);
  return isWanted
    ? import("./search.ts").catch(importAnew).then(({ Search }) => new Search(app, given, hostTools))
    : undefined;
}
