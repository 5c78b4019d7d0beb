// Finds loopback ports to listen on.

import { type AddressInfo, createServer } from "node:net";

export const LOOPBACK = "127.0.0.1";

/** `preferred` when it is free, else a port that the system picks. */
export async function freePort(preferred = 0): Promise<number> {
  return probe(preferred).catch(() => probe(0));
}

function probe(port: number): Promise<number> {
  return new Promise((resolve, reject) => {
    const server = createServer().once("error", reject);
    server.listen(port, LOOPBACK, () => {
      const bound = (server.address() as AddressInfo).port;
      server.close(() => resolve(bound));
    });
  });
}
