// Serves one bundled page on loopback, from an origin other than the Worker's.

import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { basename } from "node:path";
import { build } from "esbuild";

const OPTIONS = {
  bundle: true,
  write: false,
  minifyWhitespace: true,
  define: { "process.env.NODE_ENV": '"production"', "import.meta.env": "globalThis.ENV" },
} as const;

const bundles = new Map<string, Promise<string>>();

export function bundle(entry: string): Promise<string> {
  const built =
    bundles.get(entry) ??
    build({ ...OPTIONS, entryPoints: [entry] }).then(({ outputFiles }) =>
      outputFiles.map((file) => file.text).join(""),
    );
  bundles.set(entry, built);
  return built;
}

export async function serve(answer: Parameters<typeof createServer>[1]) {
  const server = createServer(answer);
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    async close() {
      server.close();
      server.closeAllConnections();
    },
  };
}

const sites = new Map<string, Promise<Map<string, string>>>();

/** Each dynamic import is a file of its own, under its source's name. */
function files(entry: string): Promise<Map<string, string>> {
  const options = {
    ...OPTIONS,
    entryPoints: { page: entry },
    format: "esm",
    splitting: true,
    outdir: "/",
  } as const;
  const built =
    sites.get(entry) ??
    build(options).then(
      ({ outputFiles }) => new Map(outputFiles.map(({ path, text }) => [`/${basename(path)}`, text])),
    );
  sites.set(entry, built);
  return built;
}

export async function serveSite(entry: string) {
  const all = await files(entry);
  const style = all.has("/page.css") ? '<link rel="stylesheet" href="/page.css">' : "";
  const page = `<!doctype html><html lang="en"><title>Test</title><meta name="viewport" content="width=device-width">${style}<div id="root"></div><script type="module" src="/page.js"></script>`;
  return serve(({ url = "" }, response) => {
    const type = !all.has(url) ? "html" : url.endsWith(".css") ? "css" : "javascript";
    response.writeHead(200, { "content-type": `text/${type}; charset=utf-8` }).end(all.get(url) ?? page);
  });
}
