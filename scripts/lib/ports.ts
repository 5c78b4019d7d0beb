// Finds loopback ports to listen on, and waits for servers to answer.

import { type AddressInfo, createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";

export const LOOPBACK = "127.0.0.1";
const START_TIMEOUT_MS = 180_000;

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

export async function answering(
  url: string,
  willDo: (response: Response) => boolean = () => true,
): Promise<void> {
  const signal = AbortSignal.timeout(START_TIMEOUT_MS);
  while (!signal.aborted) {
    const response = await fetch(url, { signal }).catch(() => undefined);
    await response?.body?.cancel();
    if (response && willDo(response)) return;
    await sleep(100);
  }
  throw new Error(`${url} did not answer within ${START_TIMEOUT_MS / 1000} s`);
}
