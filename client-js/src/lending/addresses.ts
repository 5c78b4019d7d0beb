// Turns an address into a destination and back, for routers that deal in addresses.

import { inject, parse } from "regexparam";
import type { Destination } from "./adapters.ts";

const PARAM = /^[:$](.+)/;

const segmentsOf = (path: string): string[] => path.split("/").filter(Boolean);
const escaped = (text: string): string => text.replace(/[^\w%-]/g, "\\$&");

/** As regexparam takes it, with `write` applied to each fixed segment. */
function patternOf(path: string, write: (fixed: string) => string): string {
  return `/${segmentsOf(path)
    .map((segment) => (PARAM.test(segment) ? `:${segment.slice(1)}` : write(encodeURI(segment))))
    .join("/")}`;
}

/** Next.js's `[id]` becomes `:id`. A trailing slash or wildcard is dropped. */
export function routePath(path: string): string {
  const segments = segmentsOf(path.trim()).map((segment) => segment.replace(/^\[(\w+)]$/, ":$1"));
  return `/${(segments.at(-1) === "*" ? segments.slice(0, -1) : segments).join("/")}`;
}

/** With and without each segment that ends in a question mark. */
export function routePaths(path: string): string[] {
  const grow = (starts: string[], segment: string): string[] =>
    starts.flatMap((start) =>
      segment.endsWith("?") ? [start, `${start}/${segment.slice(0, -1)}`] : `${start}/${segment}`,
    );
  return path.split("/").reduce(grow, [""]).map(routePath);
}

/** A list of plain values repeats its key. Any other list or object is JSON. */
export function addressOf({ to, params = {}, search = {} }: Destination): string {
  const pattern = patternOf(to, String);
  const texts = parse(patternOf(to, escaped)).keys.map((name) => {
    const text = String(params[name] ?? "");
    // An address with one of these would be another route's.
    if (/^\.{0,2}$/.test(text)) throw new Error(`"${text}" is not a valid ${name}.`);
    return [name, encodeURIComponent(text)];
  });
  const query = new URLSearchParams();
  for (const [key, value] of Object.entries(search)) {
    const isPlainList = Array.isArray(value) && value.every((item) => typeof item !== "object");
    for (const item of isPlainList ? value : [value]) {
      if (item != null) query.append(key, typeof item === "object" ? JSON.stringify(item) : String(item));
    }
  }
  return `${inject(pattern, Object.fromEntries(texts))}${query.size > 0 ? `?${query}` : ""}`;
}

/** An address that matches none of `paths` is a page of its own. */
export function destinationOf(address: string, paths: string[]): Destination {
  const { pathname, searchParams } = new URL(`http://app/${address.replace(/^\/+/, "")}`);
  const decode = (text: string): string => attempt(decodeURIComponent, text);
  // A fixed segment wins over a param, from the left.
  const rank = (path: string): string =>
    segmentsOf(path)
      .map((segment) => +PARAM.test(segment))
      .join("");
  const [found] = paths
    .toSorted((a, b) => rank(a).localeCompare(rank(b)))
    .flatMap((to) => {
      const { keys, pattern } = parse(patternOf(to, escaped));
      const values = pattern.exec(pathname)?.slice(1).map(decode);
      return values ? { to, params: Object.fromEntries(keys.map((key, at) => [key, values[at]])) } : [];
    });
  const search = [...new Set(searchParams.keys())].map((key) => {
    const values = searchParams
      .getAll(key)
      .map((text) => (/^[[{]/.test(text) ? attempt(JSON.parse, text) : text));
    return [key, values.length === 1 ? values[0] : values];
  });
  const unlisted = { to: `/${segmentsOf(pathname).map(decode).join("/")}`, params: {} };
  return { ...(found ?? unlisted), search: Object.fromEntries(search) };
}

/** People edit addresses by hand. */
function attempt<T>(read: (text: string) => T, text: string): T | string {
  try {
    return read(text);
  } catch {
    return text;
  }
}
