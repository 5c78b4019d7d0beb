// What the drawer of a detail is given: the person's language, the host's labels, and ways into the app.

import { type Say, sayer } from "../base/say.ts";
import type { Destination } from "../lending/adapters.ts";
import type { Keeper } from "../lending/keeper.ts";
import { addressOf, destinationOf, languageOf, make, routePath } from "../lending/shared.ts";
import type { Words } from "./labels.ts";

/** Fills `setting.home`. It is called anew, with an empty home, when the language or the labels change. */
export type Drawer = (data: never, setting: Setting) => void | Promise<void>;

export type Translations = Record<string, () => Promise<{ default: Record<string, string> }>>;

/** What a chat gives for a detail. */
export interface Chat {
  words: Words;
  /** Aborts when the detail is no longer shown. */
  signal: AbortSignal;
  /** The thread of the call. */
  keeper?: Keeper;
  /** Opens a page of the app, unless the person would rather keep what they have entered on this one. */
  go?(destination: Destination): void;
}

const sheets = new Map<string, CSSStyleSheet>();

export class Setting {
  readonly home: HTMLElement;
  readonly chat: Chat;
  /** The page's language, without its region. */
  readonly language: string;
  /** For numbers and dates: the page's language, in the person's own region if the page names none. */
  readonly locale: string;

  constructor(home: HTMLElement, chat: Chat) {
    const [language = "", ...rest] = languageOf(home).toLowerCase().split(/[-_]/);
    const own = navigator.languages.find((tag) => !language || tag.split("-")[0] === language);
    this.home = home;
    this.chat = chat;
    this.language = language;
    try {
      this.locale = `${new Intl.Locale(rest.length === 0 && own ? own : [language, ...rest].join("-"))}`;
    } catch {
      this.locale = navigator.language;
    }
  }

  /** Loads a drawer's own labels in the page's language. The host's labels come first. */
  async labels<Label extends string>(
    english: Record<Label, string>,
    translations: Translations,
  ): Promise<Say<Label>> {
    const load = Object.hasOwn(translations, this.language) ? translations[this.language] : undefined;
    const translation = (await load?.().catch(() => undefined))?.default;
    const given: Partial<Record<string, string>> = Object(this.chat.words.given);
    return sayer((label: Label) => given[label] ?? translation?.[label] ?? english[label], this.locale);
  }

  /** Adds a style sheet, once. In the panel it can use the panel's colours, such as `--_accent`. */
  style(css: string): void {
    const sheet = sheets.get(css) ?? new CSSStyleSheet();
    if (!sheets.has(css)) sheet.replaceSync(css);
    sheets.set(css, sheet);
    const { adoptedStyleSheets: adopted } = this.home.getRootNode() as Partial<DocumentOrShadowRoot>;
    if (!adopted?.includes(sheet)) adopted?.push(sheet);
  }

  /** A page of the app opens through its router, and any other web address in a new tab. Only for what the host gave. */
  link(to: Destination | string, ...content: (Node | string)[]): HTMLElement {
    const url = URL.parse(typeof to === "string" ? to : addressOf(to), location.href);
    if (!url || !/^https?:$/.test(url.protocol)) return make("span", {}, ...content);
    const route = typeof to === "string" ? this.#routeOf(url) : to;
    const link = make("a", { href: url.href, target: "_blank", rel: "noopener noreferrer" }, ...content);
    link.onclick = (event) => {
      if (!route || !this.chat.go || event.metaKey || event.ctrlKey || event.shiftKey || event.altKey) return;
      event.preventDefault();
      this.chat.go(route);
    };
    return link;
  }

  #routeOf({ origin, pathname, search }: URL): Destination | undefined {
    const routes = this.chat.keeper?.app?.router.routes().map(({ path }) => path) ?? [];
    const destination = destinationOf(pathname + search, routes);
    const to = routes.find((path) => routePath(path) === destination.to);
    return origin === location.origin && to !== undefined ? { ...destination, to } : undefined;
  }
}
