// What one tab remembers across a reload: the thread that was open, and text that was not sent yet.

const KEPT = ["panel", "thread", "ran"] as const;

/** A server has no such storage. A browser that blocks it blocks IndexedDB too, and that is reported. */
function inTab<T>(work: (storage: Storage) => T): T | undefined {
  try {
    return work(sessionStorage);
  } catch {
    return undefined;
  }
}

export function recall(key: string): string | undefined {
  return inTab((storage) => storage.getItem(`lendhand:${key}`) || undefined);
}

export function remember(key: string, text: string | undefined): void {
  inTab((storage) =>
    text ? storage.setItem(`lendhand:${key}`, text) : storage.removeItem(`lendhand:${key}`),
  );
}

/** What is under such a key goes when the user signs out. */
export function keyFor(user: string, what: (typeof KEPT)[number]): string {
  return `${what}:${user}`;
}

export function forget(user: string): void {
  for (const what of KEPT) remember(keyFor(user, what), undefined);
}
