// Serves help-page.ts beside some help. Like a single-page app, it answers any other path with its page.

import type { IncomingMessage, ServerResponse } from "node:http";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { serve, serveSite } from "./site.ts";

export type Files = Record<string, string | ((response: ServerResponse, request: IncomingMessage) => void)>;

export interface Found {
  told: string;
  sources: { title: string; url: string }[];
}

export async function serveHelp(files: Files, headers = {}) {
  const [app, requested] = [await serveSite(join(import.meta.dirname, "help-page.ts")), [] as string[]];
  const site = await serve(async (request, response) => {
    const { url = "" } = request;
    const file = files[url];
    requested.push(url);
    if (typeof file === "function") return file(response, request);
    const own = file === undefined ? await fetch(app.url + url) : undefined;
    const type = own?.headers.get("content-type") ?? `text/${url.endsWith(".html") ? "html" : "plain"}`;
    response.writeHead(200, { "content-type": type, ...headers }).end(file ?? (await own?.text()));
  });
  return {
    url: site.url,
    requested,
    close: async () => void (await Promise.all([site.close(), app.close()])),
    /** `setup` is JavaScript, so that it can hold a function. */
    async open(page: Page, setup: object | string) {
      await page.addInitScript(
        `globalThis.SETUP = ${typeof setup === "string" ? setup : JSON.stringify(setup)}`,
      );
      await page.goto(`${site.url}/app/`);
      return (query: string) => page.evaluate<Found>(`search(${JSON.stringify(query)})`);
    },
  };
}
