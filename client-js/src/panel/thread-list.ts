// The list of threads, and what can be done to each.

import { html, nothing, type TemplateResult } from "lit";
import { repeat } from "lit/directives/repeat.js";
import type { Thread, ThreadPage } from "../base/wire.ts";
import { internalsOf, type Lendhand } from "../client/client.ts";
import { Listing } from "../threads/listing.ts";
import type { ThreadHub } from "../threads/threads.ts";
import { iconButton } from "./icons.ts";
import { isComposing, isSubmit, type Surface } from "./surface.ts";

export interface ThreadEvents {
  chosen(id: string): void;
  deleted(id: string): void;
}

export class ThreadList {
  readonly close: () => void;
  readonly #hub: ThreadHub;
  readonly #listing: Listing;
  readonly #surface: Surface;
  readonly #events: ThreadEvents;
  readonly #report: (error: unknown) => void;
  readonly #titling = new Set<string>();
  #page?: ThreadPage;
  /** The one row that is being renamed, or is asking whether to delete. */
  #busy?: { id: string; does: "rename" | "delete" };

  constructor(client: Lendhand, hub: ThreadHub, surface: Surface, events: ThreadEvents) {
    const { conversations, report } = internalsOf(client);
    this.#hub = hub;
    this.#listing = new Listing(hub, conversations, report);
    this.#surface = surface;
    this.#events = events;
    this.#report = report;
    this.close = this.#listing.follow((deleted) => {
      if (deleted) events.deleted(deleted);
      void this.refresh();
    });
    void this.refresh();
  }

  get(id: string): Thread | undefined {
    return this.#page?.threads.find((thread) => thread.id === id);
  }

  async refresh(): Promise<void> {
    this.#page = await this.#listing.shown();
    this.#surface.changed();
  }

  /** Has an untitled thread titled, once. One that the hub cannot be told of is titled when it can. */
  title(id: string, opening: () => string): void {
    if (this.#titling.has(id) || this.get(id)?.title !== null || !opening()) return;
    this.#titling.add(id);
    this.#hub.generateTitle(id, opening()).catch(() => {});
  }

  draw(current: string): TemplateResult {
    const { say } = this.#surface.words();
    const { threads = [], nextCursor } = this.#page ?? {};
    const rows = (some: Thread[]): TemplateResult =>
      html`<ul>${repeat(
        some,
        ({ id }) => id,
        (thread) => this.#row(thread, thread.id === current),
      )}</ul>`;
    const { regular = [], archived = [] } = Object.groupBy(threads, ({ status }) => status);
    const more = (after: string): unknown =>
      this.#listing.more(after).then(() => this.refresh(), this.#report);
    return html`<nav class="threads" part="threads" tabindex="-1" aria-label=${say("threads")}>
      ${this.#page && threads.length === 0 ? html`<p class="note">${say("noThreads")}</p>` : rows(regular)}
      ${nextCursor ? html`<button type="button" class="button more" part="button" @click=${() => more(nextCursor)}>${say("older")}</button>` : nothing}
      ${archived.length > 0 ? html`<details><summary>${say("archived")}</summary>${rows(archived)}</details>` : nothing}
    </nav>`;
  }

  #row(thread: Thread, isCurrent: boolean): TemplateResult {
    const { say } = this.#surface.words();
    const { id, status, lastMessageAt } = thread;
    const title = thread.title ?? say("untitled");
    const does = this.#busy?.id === id && this.#busy.does;
    const shelve = status === "archived" ? "restore" : "archive";
    const move = (): unknown =>
      (shelve === "archive" ? this.#hub.archive(id) : this.#hub.unarchive(id)).catch(this.#report);
    const usual = html`<button type="button" class="thread-title" aria-current=${isCurrent} aria-label=${title}
        @click=${() => this.#events.chosen(id)}><bdi>${title}</bdi></button>
      <small>${this.#when(lastMessageAt)}</small>
      <div class="actions">
        ${iconButton("pen", say("rename", { title }), () => this.#begin(id, "rename"))}
        ${iconButton(shelve, say(shelve, { title }), move)}
        ${iconButton("bin", say("delete", { title }), () => this.#begin(id, "delete"))}
      </div>`;
    return html`<li class="thread" part="thread" data-id=${id}>
      ${does === "rename" ? this.#renaming(thread) : does ? this.#deleting(id, title) : usual}</li>`;
  }

  #when(at: number): string {
    const [date, today] = [new Date(at), new Date()];
    const style = date.toDateString() === today.toDateString() ? "timeStyle" : "dateStyle";
    return at > 0 ? date.toLocaleString([], { [style]: style === "timeStyle" ? "short" : "medium" }) : "";
  }

  #renaming({ id, title }: Thread): TemplateResult {
    const save = ({ target }: Event): void => {
      const typed = (target as HTMLInputElement).value.trim();
      if (this.#busy?.does === "rename" && typed && typed !== title)
        this.#hub.rename(id, typed).catch(this.#report);
    };
    const key = (event: KeyboardEvent): void => {
      if (isSubmit(event)) save(event);
      else if (event.key !== "Escape" || isComposing(event)) return;
      event.preventDefault();
      this.#end(id);
    };
    const left = (event: Event): void => {
      save(event);
      if (this.#busy?.id === id) this.#busy = undefined;
      this.#surface.changed();
    };
    return html`<input dir="auto" maxlength="200" aria-label=${this.#surface.words().say("threadTitle")}
      .value=${title ?? ""} @keydown=${key} @blur=${left}>`;
  }

  #deleting(id: string, title: string): TemplateResult {
    const { say } = this.#surface.words();
    const remove = (): void => {
      this.#end(id);
      this.#hub.delete(id).catch(this.#report);
    };
    return html`<fieldset class="confirm" part="confirm">
      <legend>${say("deleteQuestion", { title })}</legend>
      <div class="choices">
        <button type="button" class="button danger" part="button" @click=${remove}>${say("deleteYes")}</button>
        <button type="button" class="button keep" part="button" @click=${() => this.#end(id)}>${say("deleteNo")}</button>
      </div>
    </fieldset>`;
  }

  #begin(id: string, does: "rename" | "delete"): void {
    this.#busy = { id, does };
    this.#surface.focus(does === "rename" ? ".thread input" : ".thread .keep");
  }

  #end(id: string): void {
    this.#busy = undefined;
    this.#surface.focus(`.thread[data-id="${CSS.escape(id)}"] .thread-title`);
  }
}
