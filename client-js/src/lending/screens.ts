// What shows the model the data of a cache or a lent page. An app with neither never fetches it.

import type { Screen } from "../screen/screen.ts";
import { warnOnce } from "./shared.ts";

export { screenOf, selected } from "../screen/screen.ts";

/** Once for each page, since what is cut changes with the data. */
export function warnOfCuts(route: string, { withheld }: Screen): void {
  const lines = withheld
    .filter(({ cut }) => cut.length > 0)
    .map(({ query, cut }) => `\n- ${query}: ${cut.join("; ")}`);
  if (lines.length === 0) return;
  const advice = "Choose what it is shown with `screen` in createApp().";
  warnOnce(`On ${route}, the model was not shown:${lines.join("")}\n${advice}`, `cuts on ${route}`);
}
