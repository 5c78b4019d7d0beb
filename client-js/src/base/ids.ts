import { bytesToHex } from "@noble/hashes/utils.js";

/** `crypto.randomUUID` would need a secure context. */
export function newId(): string {
  return bytesToHex(crypto.getRandomValues(new Uint8Array(10)));
}
