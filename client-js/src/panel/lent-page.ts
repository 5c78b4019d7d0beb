// What the element's `lend-page` and `help` attributes lend.

import { internalsOf, type Lendhand } from "../client/client.ts";
import { appOf } from "../conversation/services.ts";
import { readPage } from "../dom/index.ts";
import { type App, createApp } from "../lending/declared.ts";

/** Turbo and htmx replace the element with the rest of the body. Its successor carries on with the same app. */
const apps = new Map<string, App>();

/** Lends until the returned function is called. A client's own app keeps its own help. */
export function lendAttributes(client: Lendhand, lendsPage: boolean, help = ""): () => void {
  const internals = internalsOf(client);
  const app = appOf(internals);
  if (app ? app.rendered || !lendsPage : !lendsPage && !help.trim()) return () => {};
  if (app) {
    app.rendered = readPage();
    return () => {
      app.rendered = undefined;
    };
  }
  const [key, addresses] = [JSON.stringify([client.user, lendsPage, help]), help.trim().split(/\s+/)];
  const options = {
    page: lendsPage ? readPage() : undefined,
    help: addresses.length > 1 ? addresses : addresses[0] || undefined,
  };
  internals.app = apps.get(key) ?? createApp(options);
  apps.set(key, internals.app);
  return () => {
    internals.app = undefined;
  };
}
