// An app with no browser, whose address is a string.

import { anyRouter, createApp, lend as lendTo } from "../client-js/src/index.ts";
import { testAssistant } from "../client-js/src/testing/index.ts";

export const view = { title: "A page", purpose: "" };

export function appAt(address: string, options = {}) {
  const place = { address };
  const go = async (to: string) => void (to === "/locked" || Object.assign(place, { address: to }));
  const paths = ["/books/[id]/", "/locked", "/", "/invite/$token/$email"];
  const routes = paths.map((path) => ({ path, ...view, cosmetic: ["tab"] }));
  const app = createApp({ router: anyRouter({ routes, go, address: () => place.address }), ...options });
  const lend = (action: any) => lendTo(app, { actions: [{ title: "Act", ...action }] });
  return { app, place, lend, ...testAssistant(app) };
}
