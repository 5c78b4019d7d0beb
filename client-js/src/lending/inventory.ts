// All that an app lends at this moment, for a developer to look at.

import { snapshot } from "../base/json.ts";
import type { ToolSpec } from "../base/schemas.ts";
import type { PayloadShape, View } from "../base/wire.ts";
import type { Screen, Withheld } from "../screen/screen.ts";
import type { AppState } from "./app.ts";

export interface Inventory {
  /** The page as the model is shown it: its route, filters, sort, queries and meta. */
  view: View;
  /** The names of the tools that run in the browser. */
  tools: string[];
  /** The description and JSON Schema of each action and look-up. */
  specs: Record<string, ToolSpec>;
  /** The paths that the model can open. */
  routes: string[];
  /** What can be generated. */
  payloads: PayloadShape[];
  /** What was cut, hidden or merged. */
  withheld: Withheld[];
}

export function inventoryOf(app: AppState, screen: Screen = app.screen()): Inventory {
  const { view, payloads = [] } = app.page(screen);
  const [specs, routes] = [app.specs(), app.router.routes().map(({ path }) => path)];
  const controls = app.controls.filter((name) => name !== "navigate" || routes.length > 0);
  const tools = [...Object.keys(specs), ...controls].sort();
  return snapshot({ view, tools, specs, routes, payloads, withheld: screen.withheld });
}
