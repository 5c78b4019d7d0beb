// Serves one bundled page on loopback, from an origin other than the Worker's.

import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { build } from "esbuild";

const bundles = new Map<string, Promise<string>>();

export function bundle(entry: string): Promise<string> {
  const built =
    bundles.get(entry) ??
    build({
      entryPoints: [entry],
      bundle: true,
      write: false,
      minifyWhitespace: true,
      loader: { ".css": "empty" },
      define: { "process.env.NODE_ENV": '"production"', "import.meta.env": "globalThis.ENV" },
    }).then(({ outputFiles }) => outputFiles.map((file) => file.text).join(""));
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

export async function serveSite(entry: string) {
  const script = await bundle(entry);
  return serve((request, response) => {
    const isScript = request.url === "/page.js";
    response.writeHead(200, { "content-type": `text/${isScript ? "javascript" : "html"}; charset=utf-8` });
    response.end(isScript ? script : '<!doctype html><div id="root"></div><script src="/page.js"></script>');
  });
}
