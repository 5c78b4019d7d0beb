// All that is inside the open panel, for one client: the header, and either a thread or the list of them.

import { html, nothing, type TemplateResult } from "lit";
import { keyed } from "lit/directives/keyed.js";
import { internalsOf, type Lendhand } from "../client/client.ts";
import { openingOf } from "../threads/rows.ts";
import { Attachments } from "./attachments.ts";
import { Composer } from "./composer.ts";
import { contentStyles } from "./content-styles.ts";
import { Conversation } from "./conversation.ts";
import { iconButton } from "./icons.ts";
import { Log } from "./log.ts";
import type { Memory } from "./memory.ts";
import { Notices } from "./notices.ts";
import { COMPOSER, type Surface } from "./surface.ts";
import { ThreadList } from "./thread-list.ts";

interface Open {
  conversation: Conversation;
  log: Log;
  composer: Composer;
}

export class Body {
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

  constructor(client: Lendhand, surface: Surface, memory: Memory) {
    const { threads, app, conversations } = internalsOf(client);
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
    const moved = (): void => this.#open.conversation.lookAgain();
    if (app) this.#ends.push(app.router.subscribe(moved), app.changes.add(moved));
  }

  /** One of the assistant's calls is running in the page. */
  get isActing(): boolean {
    const { state, questions } = this.#open.conversation;
    return state.calls.some(({ id }) => !questions.has(id));
  }

  close(): void {
    for (const end of this.#ends) end();
    this.#open.conversation.close();
    this.#list?.close();
    this.#notices.close();
  }

  /** Brings the end of the conversation into view. */
  showLatest(): void {
    this.#isListing = false;
    this.#open.log.follower.follow();
    this.#surface.changed();
  }

  submit(): void {
    void this.#open.composer.submit();
  }

  /** The panel has been moved in the document. */
  moved(): void {
    this.#open.log.follower.restore();
  }

  attach(files: Iterable<File>): void {
    this.#isListing = false;
    this.#open.composer.attachments.add(files);
  }

  willDraw(): void {
    const { conversation, log } = this.#open;
    const { status, isBusy, messages } = conversation.state;
    log.follower.measure();
    if (messages.length > 0 && conversation.thread === this.#memory.kept.fresh)
      this.#memory.keep({ fresh: undefined });
    if (status === "streaming") this.#notices.reached();
    if (!isBusy) this.#list?.title(conversation.thread, () => openingOf(messages));
  }

  drawn(): void {
    this.#open.log.follower.settle();
  }

  /** `buttons` end the header. */
  draw(buttons: TemplateResult): TemplateResult {
    const [{ say }, list, { conversation, log, composer }] = [this.#surface.words(), this.#list, this.#open];
    const listed = list?.get(conversation.thread);
    const toggle = (): void => {
      const isListing = !this.#isListing;
      this.#surface.show();
      this.#isListing = isListing;
      this.#surface.changed();
    };
    const begin = (): void => this.#choose(this.#memory.fresh);
    const notices = this.#notices.draw(this.#isListing ? undefined : conversation.state.error?.code);
    return html`<header part="header">
        ${list ? iconButton("list", say("threads"), toggle, this.#isListing) : nothing}
        <h2 dir="auto">${this.#isListing ? say("threads") : (listed?.title ?? say("title"))}</h2>
        ${list ? iconButton("plus", say("newThread"), begin) : nothing}${buttons}
      </header>
      <slot></slot>
      ${keyed(conversation, this.#isListing ? list?.draw(conversation.thread) : log.draw(!!listed))}
      ${notices}${this.#isListing ? nothing : composer.draw()}`;
  }

  #opened(thread: string): Open {
    const conversation = new Conversation(this.#client, thread, this.#surface);
    const sent = (): void => {
      this.#surface.show();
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
    this.showLatest();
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
