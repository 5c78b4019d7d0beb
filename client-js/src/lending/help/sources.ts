// The links that the chat shows under a search. Code makes them, from what was found.

import type { HelpResult } from "./given.ts";

export interface Source {
  title: string;
  url: string;
}

/** Nothing for an address that is not http(s). */
export function webAddress(address: unknown, base?: string): string | undefined {
  const url = typeof address === "string" && URL.canParse(address, base) ? new URL(address, base) : undefined;
  return url && /^https?:$/.test(url.protocol) ? url.href : undefined;
}

/** One for each page. */
export function sourcesOf(results: HelpResult[]): Source[] {
  const sources = results.flatMap(({ title, url: given }) => {
    const url = webAddress(given, globalThis.document?.baseURI);
    return url ? { title, url } : [];
  });
  return sources.filter(
    ({ title, url }, at) =>
      at === sources.findIndex((one) => one.title === title && one.url.split("#")[0] === url.split("#")[0]),
  );
}
