// The app's help as it is fetched and indexed, a little at a time.

import { failure, sleep, warnOnce } from "../shared.ts";
import { download, type HelpFile, Unusable } from "./download.ts";
import type { HelpResult } from "./given.ts";
import { type Link, linksOf, pagesOf } from "./pages.ts";
import { PassageIndex } from "./passages.ts";
import { webAddress } from "./sources.ts";
import type { Terms } from "./terms.ts";

const MOST_FILES = 2_000;
const MOST_CHARS = 10_000_000;
/** A list with more than this besides its links is a page too. */
const PREFACE_CHARS = 1_000;
const AT_ONCE = 6;
const SLICE_MS = 8;
/** A search waits this long for the first load, and then uses what there is. */
const FIRST_WAIT_MS = 20_000;
const LATER_WAIT_MS = 1_000;

const LIST = /(^|\/)llms\.txt$/i;
const LISTED = /^[-*+] \[[^\]\n]*]\(.*/gm;
const WHOLE_SITE = /\/llms-[\w-]+\.txt$/i;

interface Wanted extends Link {
  /** How many lists led to it. */
  depth: number;
  credentials: RequestCredentials;
}

const pathOf = ({ url }: Link): string => new URL(url).pathname;

/** By its name, or by being little else than links. */
function isList(file: HelpFile, wanted: Wanted): boolean {
  if (file.isHtml || wanted.depth > 1) return false;
  const count = (lines: RegExp): number => file.text.slice(0, 5_000).match(lines)?.length ?? 0;
  return LIST.test(pathOf(wanted)) || (wanted.depth === 0 && count(LISTED) * 2 > count(/^[^#>\s]/gm));
}

/** A message, unlike a timer, is not held back in a hidden tab. */
function nextTask(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  port2.postMessage(0);
  return new Promise((resolve) => {
    port1.onmessage = () => resolve(port1.close());
  });
}

export class HelpSite {
  readonly #index: PassageIndex;
  readonly #seen = new Set<string>();
  readonly #waiting: Wanted[] = [];
  /** Those that may load at another try. */
  readonly #failed: Wanted[] = [];
  #loading?: Promise<void>;
  #sliceEnds = 0;

  constructor(addresses: readonly string[], terms: Terms) {
    this.#index = new PassageIndex(terms);
    for (const address of addresses) {
      const url = webAddress(address, document.baseURI);
      if (url) this.#want({ url, depth: 0, credentials: "same-origin" });
      else warnOnce(`The help at ${address} was left out: it is not an http(s) address.`);
    }
  }

  /** Some of it is yet to load, or most of it could not. */
  get isPartial(): boolean {
    return !!this.#loading || this.#index.chars === 0 || 2 * this.#failed.length > this.#seen.size;
  }

  async search(query: string, signal: AbortSignal): Promise<HelpResult[]> {
    this.#loading ??= this.#load().finally(() => {
      this.#loading = undefined;
    });
    const waited = new AbortController();
    const wait = this.#index.chars > 0 ? LATER_WAIT_MS : FIRST_WAIT_MS;
    await Promise.race([this.#loading, sleep(wait, AbortSignal.any([signal, waited.signal]))]);
    waited.abort();
    return this.#index.search(query);
  }

  #want(wanted: Wanted): void {
    const [url = ""] = wanted.url.split("#");
    if (this.#seen.has(url)) return;
    this.#seen.add(url);
    if (this.#seen.size > MOST_FILES) warnOnce(`The help's files past ${MOST_FILES} were left out.`);
    else this.#waiting.push({ ...wanted, url });
  }

  /** Several files are on their way at once, and each is read as it comes. */
  async #load(): Promise<void> {
    this.#waiting.push(...this.#failed.splice(0));
    const coming = new Map<Wanted, Promise<[Wanted, HelpFile | Error]>>();
    while (this.#waiting.length + coming.size > 0) {
      for (const wanted of this.#waiting.splice(0, AT_ONCE - coming.size)) {
        const file = download(wanted.url, wanted.credentials).catch((error: Error) => error);
        coming.set(
          wanted,
          file.then((outcome) => [wanted, outcome]),
        );
      }
      const [wanted, file] = await Promise.race(coming.values());
      coming.delete(wanted);
      try {
        if (file instanceof Error) throw file;
        await this.#read(file, wanted);
      } catch (error) {
        if (error === file && !(error instanceof Unusable)) this.#failed.push(wanted);
        warnOnce(`The help at ${wanted.url} was left out: ${failure(error).error}.`);
      }
    }
  }

  async #read(file: HelpFile, wanted: Wanted): Promise<void> {
    if (!isList(file, wanted)) return this.#add(file, wanted);
    const links: Link[][] = [];
    for (const some of linksOf(file)) {
      links.push(some);
      await this.#pause();
    }
    this.#follow(links.flat(), file, wanted.depth + 1);
    // Some put the help itself in the list.
    const text = file.text.replace(LISTED, "");
    if (text.length > PREFACE_CHARS || links.flat().length === 0) await this.#add({ ...file, text }, wanted);
  }

  async #add(file: HelpFile, wanted: Wanted): Promise<void> {
    let hasText = false;
    for (const page of pagesOf(file, wanted)) {
      await this.#pause();
      hasText ||= !!page?.passages.length;
      for (const _ of page ? this.#index.add(page) : []) await this.#pause();
      if (this.#index.chars < MOST_CHARS) continue;
      this.#waiting.length = 0;
      return warnOnce(`The help's text past ${MOST_CHARS.toLocaleString("en")} characters was left out.`);
    }
    if (!hasText) throw new Error("it has no text, or only scripts draw it");
  }

  #follow(links: Link[], list: HelpFile, depth: number): void {
    // Another site's list must not read the app's pages as the person who is signed in.
    const credentials = new URL(list.url).origin === location.origin ? "same-origin" : "omit";
    // A file of the whole site says again what its pages say.
    const pages = links.filter((link) => !WHOLE_SITE.test(pathOf(link)));
    const wanted = pages.length > 2 * (links.length - pages.length) ? pages : links;
    for (const link of wanted) this.#want({ ...link, depth, credentials });
  }

  async #pause(): Promise<void> {
    if (performance.now() < this.#sliceEnds) return;
    await nextTask();
    this.#sliceEnds = performance.now() + SLICE_MS;
  }
}
