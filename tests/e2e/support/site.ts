// Serves one bundled page on loopback, from an origin other than the Worker's.

import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { basename, join } from "node:path";
import { build, type Plugin } from "esbuild";

/** With LENDHAND_PEERS, a package that is installed in that folder is taken from there. */
const peers: Plugin = {
  name: "peers",
  setup({ onResolve, resolve }) {
    const folder = process.env.LENDHAND_PEERS;
    const has = (name: string) => existsSync(`${folder}/node_modules/${/^(@[^/]+\/)?[^/]+/.exec(name)?.[0]}`);
    if (!folder) return;
    onResolve({ filter: /^[@a-z]/ }, ({ path, kind, resolveDir }) => {
      if (resolveDir.startsWith(folder) || !has(path)) return undefined;
      // React Router 6 has its browser half in a package apart.
      const name = path === "react-router" && has("react-router-dom") ? "react-router-dom" : path;
      return resolve(name, { kind, resolveDir: folder });
    });
  },
};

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
    plugins: [peers] as Plugin[],
    nodePaths: [join(import.meta.dirname, "../../../node_modules")] as string[],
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
