// What a host gives for `search`, and when that is too much to show the model.

import { MOST_ROUTES } from "../catalog.ts";
import type { Lending } from "../lending.ts";

/** Past this many, the model is given only the tools that matter. */
export const MOST_TOOLS = 64;

/** One passage of the help. */
export interface HelpResult {
  title: string;
  /** Plain text. */
  text: string;
  /** Where the person can read it. */
  url?: string;
}

/** The address of an `llms.txt`, the addresses of Markdown or HTML pages, or a search that gives the best first. */
export type Help =
  | string
  | readonly string[]
  | ((
      query: string,
      options: { signal: AbortSignal },
    ) => readonly HelpResult[] | Promise<readonly HelpResult[]>);

export interface Searched extends Lending {
  featureTool(name: string): object | undefined;
}

/** `hostTools` counts the tools that the host gives a session, beside the app's. */
export function isCrowded({ router, actions, lookups }: Lending, hostTools: number): boolean {
  return router.routes().length > MOST_ROUTES || actions.size + lookups.size + hostTools > MOST_TOOLS;
}
