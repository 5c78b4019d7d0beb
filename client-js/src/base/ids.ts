/** `crypto.randomUUID` would need a secure context. */
export function newId(): string {
  return hex(crypto.getRandomValues(new Uint8Array(10)));
}

export function hex(bytes: Uint8Array): string {
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
