export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function isSame(first: unknown, second: unknown): boolean {
  if (Array.isArray(first) && Array.isArray(second)) {
    return first.length === second.length && first.every((item, at) => isSame(item, second[at]));
  }
  if (first instanceof Date && second instanceof Date) return Object.is(+first, +second);
  if (!isRecord(first) || !isRecord(second) || first instanceof Date) return Object.is(first, second);
  return Object.keys({ ...first, ...second }).every((key) => isSame(first[key], second[key]));
}

/** A copy that later changes to `value` do not reach, and that can be stored. */
export function snapshot<T>(value: T): T {
  return value === undefined ? value : JSON.parse(JSON.stringify(value));
}

export function bytes(text: string): number {
  return new Blob([text]).size;
}
