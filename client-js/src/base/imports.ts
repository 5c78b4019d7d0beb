// Code that is fetched on demand, over a connection that may be down.

/** As Chromium, Firefox, Safari, Vite and webpack word it. */
const NOT_FETCHED = /imported module|module script failed|Unable to preload|Loading (CSS )?chunk/;

export function isNotFetched(error: unknown): boolean {
  return error instanceof Error && NOT_FETCHED.test(error.message);
}

/** For `import(…).catch(importAnew)`. Firefox never fetches a module again once that has failed, but its error names the address. */
export function importAnew(error: Error): Promise<never> {
  const address = /imported module: (\S+)$/.exec(error.message)?.[1];
  if (!address) throw error;
  return import(/* @vite-ignore */ /* webpackIgnore: true */ `${address}?${Date.now()}`) as Promise<never>;
}
