// All that is inside the open panel, for one client: the header, and either a thread or the list of them.

import { html, nothing, type TemplateResult } from "lit";
import { keyed } from "lit/directives/keyed.js";
import { Words } from "../cards/labels.ts";
import { internalsOf, type Lendhand } from "../client/client.ts";
import { appOf } from "../conversation/services.ts";
import { recall } from "../storage/tab-memory.ts";
import { openingOf } from "../threads/rows.ts";
import { Attachments } from "./attachments.ts";
import { Composer } from "./composer.ts";
import { contentStyles } from "./content-styles.ts";
import { Conversation } from "./conversation.ts";
import { iconButton } from "./icons.ts";
import { Keyboard } from "./keyboard.ts";
import { lendAttributes } from "./lent-page.ts";
import { Log } from "./log.ts";
import type { Memory } from "./memory.ts";
import { Notices } from "./notices.ts";
import { Sheet } from "./sheet.ts";
import { COMPOSER, type Frame, type Surface } from "./surface.ts";
import { ThreadList } from "./thread-list.ts";

interface Open {
  conversation: Conversation;
  log: Log;
  composer: Composer;
}

/** A stored reply's links are judged by the app's data, so that must be readable before anything is drawn. */
export async function readyBody(client: Lendhand): Promise<typeof Body> {
  const app = appOf(internalsOf(client));
  if (app?.cache) await app.loadScreens();
  return Body;
}

export class Body {
  readonly sheet: Sheet;
  readonly #keyboard: Keyboard;
  readonly #client: Lendhand;
  readonly #surface: Surface;
  readonly #memory: Memory;
  readonly #notices: Notices;
  readonly #list?: ThreadList;
  readonly #ends: (() => unknown)[] = [];
  /** The files that wait in each thread. */
  readonly #files = new Map<string, Attachments>();
  #open: Open;
  #isListing = false;

  constructor(client: Lendhand, frame: Frame, memory: Memory) {
    const [ending, known] = [new AbortController(), new WeakMap<object, Words>()];
    const words = (): Words => {
      const found = known.get(frame.labels()) ?? new Words(frame.labels()[0] ?? {}, frame.labels()[1]);
      known.set(frame.labels(), found);
      return found;
    };
    const surface: Surface = {
      ...frame,
      words,
      show: () => this.show(),
      revealPage: () => this.sheet.lower(true),
    };
    const standing = {
      modal: frame.modal,
      fillsScreen: () => this.sheet.fillsScreen,
      isActing: () => this.#open.conversation.isActing,
    };
    this.sheet = new Sheet(frame, ending.signal);
    this.#keyboard = new Keyboard(
      frame.find(".panel")?.parentElement as HTMLElement,
      standing,
      ending.signal,
    );
    this.#ends.push(() => ending.abort());
    const { lendPage, help } = frame.element;
    this.#ends.push(lendAttributes(client, !!lendPage, help ?? undefined));
    const { threads, conversations } = internalsOf(client);
    const app = appOf(internalsOf(client));
    this.#client = client;
    this.#surface = surface;
    this.#memory = memory;
    this.#notices = new Notices(client, surface);
    this.#list =
      threads &&
      new ThreadList(client, threads, surface, {
        chosen: (id) => this.#choose(id),
        deleted: (id) => this.#deleted(id),
      });
    const [{ thread }, sheets] = [memory.kept, surface.element.shadowRoot?.adoptedStyleSheets];
    const sheet = contentStyles.styleSheet as CSSStyleSheet;
    if (!sheets?.includes(sheet)) sheets?.push(sheet);
    this.#open = this.#opened(memory.thread);
    if (threads && !thread) this.#openLatest().catch(this.#notices.show);
    this.#ends.push(conversations.signOuts.add(() => this.#signedOut()));
    // The page's reader carries on with a tour that began on the page before.
    if (recall("tour")) app?.features.prepare([]).catch(() => {});
    const moved = (): void => this.#open.conversation.lookAgain();
    if (app) this.#ends.push(app.router.subscribe(moved), app.declared.changes.add(moved));
  }

  close(): void {
    for (const end of this.#ends) end();
    this.#open.conversation.close();
    this.#list?.close();
    this.#notices.close();
  }

  /** Opens the panel, whole, at the end of the conversation. */
  show(): void {
    this.#surface.element.open = true;
    this.sheet.lower(false);
    this.#isListing = false;
    this.#open.log.follower.follow();
    this.#surface.changed();
  }

  submit(): void {
    this.#open.composer.submit();
  }

  /** The element has looked for a modal, and may have moved the panel into one or out of it. */
  looked(hasMoved: boolean): void {
    const { conversation, log } = this.#open;
    this.#keyboard.recover(hasMoved);
    if (hasMoved) log.follower.restore();
    if (hasMoved && this.#surface.modal() && conversation.questions.ids.length === 0) this.sheet.lower(true);
  }

  attach(files: Iterable<File>): void {
    this.#isListing = false;
    this.#open.composer.attachments.add(files);
  }

  willDraw(): void {
    const { conversation, log } = this.#open;
    const { status, isBusy, messages } = conversation.state;
    this.sheet.settle();
    log.follower.measure();
    if (messages.length > 0 && conversation.thread === this.#memory.kept.fresh)
      this.#memory.keep({ fresh: undefined });
    if (status === "streaming") this.#notices.reached();
    if (!isBusy) this.#list?.title(conversation.thread, () => openingOf(messages));
  }

  drawn(): void {
    this.#open.log.follower.drawn(this.#surface.find(".log") ?? undefined);
  }

  /** `closer` is the button that closes the panel. */
  draw(closer: TemplateResult): TemplateResult {
    const [{ say }, list, { conversation, log, composer }] = [this.#surface.words(), this.#list, this.#open];
    const { sheet } = this;
    const move = sheet.isLowered ? "raise" : "lower";
    const listed = list?.get(conversation.thread);
    const toggle = (): void => {
      this.#isListing = !this.#isListing;
      sheet.lower(false);
      this.#surface.changed();
    };
    const begin = (): void => this.#choose(this.#memory.fresh);
    const notices = this.#notices.draw(this.#isListing ? undefined : conversation.state.error?.code);
    return html`<header part="header">
        ${list ? iconButton("list", say("threads"), toggle, this.#isListing) : nothing}
        <h2 dir="auto">${this.#isListing ? say("threads") : (listed?.title ?? say("title"))}</h2>
        ${list ? iconButton("plus", say("newThread"), begin) : nothing}
        ${sheet.isSheet ? iconButton(move, say(move), () => sheet.lower(!sheet.isLowered)) : nothing}${closer}
      </header>
      <slot></slot>
      ${keyed(conversation, this.#isListing ? list?.draw(conversation.thread) : log.draw(!!listed))}
      ${notices}${this.#isListing ? nothing : composer.draw()}`;
  }

  #opened(thread: string): Open {
    const conversation = new Conversation(this.#client, thread, this.#surface);
    const sent = (): void => {
      this.show();
      this.#surface.focus(COMPOSER);
    };
    const files = this.#files.get(thread) ?? new Attachments(this.#surface);
    this.#files.set(thread, files);
    this.#memory.keep({ thread });
    return {
      conversation,
      log: new Log(conversation, this.#surface, this.#notices.show),
      composer: new Composer(conversation, this.#surface, this.#memory, files, sent),
    };
  }

  #switchTo(thread: string): void {
    if (thread === this.#open.conversation.thread) return;
    this.#open.conversation.leave();
    this.#open = this.#opened(thread);
    this.#surface.changed();
  }

  #choose(thread: string): void {
    this.#switchTo(thread);
    this.show();
    this.#surface.focus(COMPOSER);
  }

  /** What was being typed there moves to the new thread. */
  #deleted(thread: string): void {
    const memory = this.#memory;
    const typed = memory.typed(thread);
    memory.keepTyped(thread, "");
    if (thread !== this.#open.conversation.thread) return;
    memory.keepTyped(memory.fresh, [memory.typed(memory.fresh), typed].filter(Boolean).join("\n"));
    this.#switchTo(memory.fresh);
  }

  #signedOut(): void {
    this.#memory.forget();
    this.#files.clear();
    this.#isListing = false;
    this.#surface.changed();
  }

  /** A new tab carries on with this browser's latest thread, unless the person has begun another meanwhile. */
  async #openLatest(): Promise<void> {
    const [{ conversations }, first] = [internalsOf(this.#client), this.#open];
    const [listed, stored] = await Promise.all([conversations.listed.all(), conversations.threads()]);
    const here = new Set(stored);
    const [latest] = listed
      .filter(({ id, status }) => status === "regular" && here.has(id))
      .sort((a, b) => b.lastMessageAt - a.lastMessageAt);
    const isUntouched =
      first === this.#open && first.composer.isEmpty && first.conversation.state.messages.length === 0;
    if (latest && isUntouched && this.#surface.element.isConnected) this.#switchTo(latest.id);
  }
}
