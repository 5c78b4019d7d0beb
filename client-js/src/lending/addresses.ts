// Turns an address into a destination and back, for routers that deal in addresses.

import type { Destination } from "./adapters.ts";

const segmentsOf = (path: string): string[] => path.split("/").filter(Boolean);
const paramOf = (segment: string): string | undefined => /^[:$](.+)/.exec(segment)?.[1];

/** Next.js's `[id]` becomes `:id`. A trailing slash or wildcard is dropped. */
export function routePath(path: string): string {
  const segments = segmentsOf(path.trim()).map((segment) => segment.replace(/^\[(\w+)]$/, ":$1"));
  return `/${(segments.at(-1) === "*" ? segments.slice(0, -1) : segments).join("/")}`;
}

/** A list of plain values repeats its key. Any other list or object is JSON. */
export function addressOf({ to, params = {}, search = {} }: Destination): string {
  const fill = (segment: string): string => {
    const name = paramOf(segment);
    const value = name ? String(params[name] ?? "") : undefined;
    // An address with one of these would be another route's.
    if (value !== undefined && /^\.{0,2}$/.test(value)) throw new Error(`"${value}" is not a valid ${name}.`);
    return value === undefined ? segment : encodeURIComponent(value);
  };
  const query = new URLSearchParams();
  for (const [key, value] of Object.entries(search)) {
    const isPlainList = Array.isArray(value) && value.every((item) => typeof item !== "object");
    for (const item of isPlainList ? value : [value]) {
      if (item != null) query.append(key, typeof item === "object" ? JSON.stringify(item) : String(item));
    }
  }
  return `/${segmentsOf(to).map(fill).join("/")}${query.size > 0 ? `?${query}` : ""}`;
}

/** An address that matches none of `paths` is a page of its own. */
export function destinationOf(address: string, paths: string[]): Destination {
  const [, path = "", rest = ""] = /^([^?#]*)\??([^#]*)/.exec(address) ?? [];
  const given = segmentsOf(path).map((segment) => attempt(decodeURIComponent, segment));
  const fits = (segments: string[]): boolean =>
    segments.length === given.length &&
    segments.every((own, at) => paramOf(own) || own.toLowerCase() === given[at]?.toLowerCase());
  // A fixed segment wins over a param, from the left.
  const rank = (segments: string[]): string => segments.map((own) => (paramOf(own) ? "1" : "0")).join("");
  const [match] = paths
    .map(segmentsOf)
    .filter(fits)
    .sort((a, b) => rank(a).localeCompare(rank(b)));
  const params = (match ?? []).flatMap((own, at) => (paramOf(own) ? [[paramOf(own), given[at]]] : []));
  const query = new URLSearchParams(rest);
  const search = [...new Set(query.keys())].map((key) => {
    const values = query.getAll(key).map((text) => (/^[[{]/.test(text) ? attempt(JSON.parse, text) : text));
    return [key, values.length === 1 ? values[0] : values];
  });
  return {
    to: `/${(match ?? given).join("/")}`,
    params: Object.fromEntries(params),
    search: Object.fromEntries(search),
  };
}

/** People edit addresses by hand. */
function attempt<T>(read: (text: string) => T, text: string): T | string {
  try {
    return read(text);
  } catch {
    return text;
  }
}
