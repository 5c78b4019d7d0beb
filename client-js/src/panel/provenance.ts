// Whether a link's address is one that the assistant was given, or one that it made up and could hide data in.

import type { Part, UIMessage } from "../base/ui-message.ts";
import type { Destination } from "../lending/adapters.ts";
import { destinationOf, routePath } from "../lending/addresses.ts";
import { callOf, isCall } from "../storage/messages.ts";

/** The results of these are a model's work too. */
const MODELS_TOOLS = ["generate", "revise-proposal"];
const WORDS = [
  /[^\s<>"'`()[\]{}\u3000-\u303f\uff00-\uffef]+/g,
  /https?:\/\/[^\s<>"\u3000-\u303f\uff00-\uffef]+/g,
];
const PHONE = /\+?\d[\d ().-]{4,24}\d/g;

export type Verdict = { route: Destination } | "given" | "made-up";

export interface Evidence {
  /** The page's own origin. */
  origin: string;
  routes: string[];
  messages: UIMessage[];
  /** The addresses on the page and in its data. */
  page(): Set<string>;
}

function decoded(text: string): string {
  return text.replace(/%[0-7][\da-f]/gi, decodeURIComponent);
}

/** One spelling for all the ways to write an address. */
function keyOf(address: string): string {
  const bare = address
    .replace(/^(https?:\/\/|mailto:)/i, "")
    .replace(/^[^/?#]+/, (host) => host.toLowerCase());
  const escaped = bare.replace(/[^\0-\x7f]+/g, (some) => encodeURI(some.toWellFormed()));
  return decoded(escaped).replace(/\/(?=$|[?#])/, "");
}

function textsIn(value: unknown): string[] {
  if (typeof value === "object" && value) return Object.values(value).flatMap(textsIn);
  return value == null ? [] : [String(value)];
}

const phoneOf = (text: string): string => `tel:${text.replace(/\D/g, "")}`;

export function addressesIn(value: unknown): Set<string> {
  const found = textsIn(value).flatMap((text) => {
    const words = WORDS.flatMap((word) => text.match(word) ?? []).filter((word) => /[./]/.test(word));
    const trimmed = words.map((word) => word.replace(/[.,;:!?)]{1,3}$/, ""));
    return [...[...words, ...trimmed].map(keyOf), ...(text.match(PHONE) ?? []).map(phoneOf)];
  });
  return new Set(found);
}

/** What one part of a message holds: text that a model wrote, and addresses that came from elsewhere. */
interface Held {
  written: string;
  given: Set<string>;
}

const read = new WeakMap<Part, Held>();

function heldIn(part: Part, role: UIMessage["role"]): Held {
  const known = read.get(part);
  if (known) return known;
  let [written, given]: unknown[] = [];
  if (isCall(part) && !MODELS_TOOLS.includes(callOf(part).name)) [written, given] = [part.input, part.output];
  else if (part.type === "text") given = role === "user" ? part.text : undefined;
  else if (
    isCall(part) ||
    (part.type.startsWith("data-") && (role !== "user" || Object(part).data?.byAssistant))
  )
    written = part;
  else if (part.type === "data-ran") given = part.data;
  const texts = textsIn(written);
  const held = {
    written: [...texts.map(keyOf), ...texts.map(phoneOf)].join("\n").toLowerCase(),
    given: addressesIn(given),
  };
  read.set(part, held);
  return held;
}

/** An address that a model wrote into a call first may come back in a result or on the page, and is still its own. */
export function judge(url: URL, { origin, routes, messages, page }: Evidence): Verdict {
  const isOwn = url.origin === origin;
  const destination = isOwn ? destinationOf(url.pathname + url.search, routes) : undefined;
  const to = routes.find((path) => routePath(path) === destination?.to);
  if (destination && to !== undefined) return { route: { ...destination, to } };
  if (url.username || url.password) return "made-up";
  const isPhone = /^tel:[\d+().-]+$/.test(decoded(url.href).replaceAll(" ", ""));
  const keys = isPhone ? [phoneOf(decoded(url.href))] : [keyOf(url.href)];
  if (isOwn) keys.push(keyOf(url.href.slice(origin.length)));
  const traces = keys.map((key) => key.replace(/^tel:/, "").toLowerCase());
  let isWritten = false;
  for (const { role, parts } of messages) {
    for (const part of parts) {
      const { written, given } = heldIn(part, role);
      isWritten ||= traces.some((trace) => written.includes(trace));
      if ((!isWritten || part.type === "text") && keys.some((key) => given.has(key))) return "given";
    }
  }
  return !isWritten && keys.some((key) => page().has(key)) ? "given" : "made-up";
}
