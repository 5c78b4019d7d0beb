// A connection to the Worker that can die without either end being told.

import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";

export type Line = Awaited<ReturnType<typeof openLine>>;

export async function openLine(workerUrl: string) {
  const all: { browser: Socket; worker: Socket; dead: boolean }[] = [];
  let isCut = false;
  const server = createServer((browser) => {
    const link = { browser, worker: connect(Number(new URL(workerUrl).port), "127.0.0.1"), dead: isCut };
    all.push(link);
    const carry = (from: Socket, to: Socket) => {
      from.on("data", (bytes) => link.dead || to.write(bytes));
      from.on("close", () => link.dead || to.end());
      from.on("error", () => {});
    };
    carry(browser, link.worker);
    carry(link.worker, browser);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const end = (side: "browser" | "worker") => {
    for (const link of all) if (link.dead) link[side].destroy();
  };
  const die = () => {
    for (const link of all) link.dead = true;
  };
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    /** The connections that are open carry nothing from now on. New ones work. */
    die,
    /** The same, and for new ones too, until `restore`. */
    cut() {
      isCut = true;
      die();
    },
    restore() {
      isCut = false;
    },
    /** That side finds out. */
    noticedBy: end,
    async close() {
      server.close();
      die();
      end("browser");
      end("worker");
    },
  };
}
