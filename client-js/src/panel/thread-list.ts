// The list of threads, and what can be done to each.

import { html, nothing, type TemplateResult } from "lit";
import { repeat } from "lit/directives/repeat.js";
import type { Thread, ThreadStatus } from "../base/wire.ts";
import { internalsOf, type Lendhand } from "../client/client.ts";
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
  readonly #surface: Surface;
  readonly #events: ThreadEvents;
  readonly #report: (error: unknown) => void;
  readonly #titling = new Set<string>();
  /** The one row that is being renamed, or is asking whether to delete. */
  #busy?: { id: string; does: "rename" | "delete" };

  constructor(client: Lendhand, hub: ThreadHub, surface: Surface, events: ThreadEvents) {
    const { lingering, report } = internalsOf(client);
    this.#hub = hub;
    this.#surface = surface;
    this.#events = events;
    this.#report = report;
    this.close = hub.listing.follow((deleted) => {
      surface.changed();
      if (!deleted) return;
      events.deleted(deleted);
      // A message of it may still be waiting for a connection.
      lingering.get(deleted)?.();
    });
  }

  get(id: string): Thread | undefined {
    return this.#hub.listing.get(id);
  }

  /** Has an untitled thread titled, once. One that the hub cannot be told of is titled when it can. */
  title(id: string, opening: () => string): void {
    if (this.#titling.has(id) || this.get(id)?.title !== null || !opening()) return;
    this.#titling.add(id);
    this.#hub.generateTitle(id, opening()).catch(() => {});
  }

  draw(current: string): TemplateResult {
    const [{ say }, { listing }] = [this.#surface.words(), this.#hub];
    const shelf = (status: ThreadStatus): TemplateResult | undefined => {
      const { threads, hasMore } = listing.shown(status);
      const row = (thread: Thread, at: number): TemplateResult =>
        this.#row(thread, thread.id === current, threads[at + 1] ?? threads[at - 1]);
      const more = (): void => {
        this.#focus(threads.at(-1));
        void listing.more(status);
      };
      if (threads.length === 0 && !hasMore) return undefined;
      return html`<ul>${repeat(threads, ({ id }) => id, row)}</ul>
        ${hasMore ? html`<button type="button" class="button more" part="button" @click=${more}>${say("older")}</button>` : nothing}`;
    };
    const [regular, archived] = [shelf("regular"), shelf("archived")];
    return html`<nav class="threads" part="threads" tabindex="-1" aria-label=${say("threads")}>
      ${regular ?? (listing.isReady && !archived ? html`<p class="note">${say("noThreads")}</p>` : nothing)}
      ${archived ? html`<details><summary>${say("archived")}</summary>${archived}</details>` : nothing}
    </nav>`;
  }

  /** `next` takes the focus when this row goes. */
  #row(thread: Thread, isCurrent: boolean, next?: Thread): TemplateResult {
    const { say } = this.#surface.words();
    const { id, status, lastMessageAt } = thread;
    const title = thread.title ?? say("untitled");
    const does = this.#busy?.id === id && this.#busy.does;
    const shelve = status === "archived" ? "restore" : "archive";
    const move = (): void => {
      (shelve === "archive" ? this.#hub.archive(id) : this.#hub.unarchive(id)).catch(this.#report);
      this.#focus(next, `[data-icon="${shelve}"]`);
    };
    const usual = html`<button type="button" class="thread-title" aria-current=${isCurrent} aria-label=${title}
        @click=${() => this.#events.chosen(id)}><bdi>${title}</bdi></button>
      <small>${this.#when(lastMessageAt)}</small>
      <div class="actions">
        ${iconButton("pen", say("rename", { title }), () => this.#begin(id, "rename"))}
        ${iconButton(shelve, say(shelve, { title }), move)}
        ${iconButton("bin", say("delete", { title }), () => this.#begin(id, "delete"))}
      </div>`;
    return html`<li class="thread" part="thread" data-id=${id}>
      ${does === "rename" ? this.#renaming(thread) : does ? this.#deleting(thread, title, next) : usual}</li>`;
  }

  #when(at: number): string {
    const [date, today] = [new Date(at), new Date()];
    const style = date.toDateString() === today.toDateString() ? "timeStyle" : "dateStyle";
    return at > 0 ? date.toLocaleString([], { [style]: style === "timeStyle" ? "short" : "medium" }) : "";
  }

  #renaming(thread: Thread): TemplateResult {
    const { id, title } = thread;
    const save = ({ target }: Event): void => {
      const typed = (target as HTMLInputElement).value.trim();
      if (this.#busy?.does === "rename" && typed && typed !== title)
        this.#hub.rename(id, typed).catch(this.#report);
    };
    const key = (event: KeyboardEvent): void => {
      if (isSubmit(event)) save(event);
      else if (event.key !== "Escape" || isComposing(event)) return;
      event.preventDefault();
      this.#end(thread);
    };
    const left = (event: Event): void => {
      save(event);
      if (this.#busy?.id === id) this.#busy = undefined;
      this.#surface.changed();
    };
    return html`<input dir="auto" maxlength="200" aria-label=${this.#surface.words().say("threadTitle")}
      .value=${title ?? ""} @keydown=${key} @blur=${left}>`;
  }

  #deleting(thread: Thread, title: string, next?: Thread): TemplateResult {
    const { say } = this.#surface.words();
    const remove = (): void => {
      this.#hub.delete(thread.id).catch(this.#report);
      this.#end(next);
    };
    const key = (event: KeyboardEvent): void => {
      if (event.key !== "Escape") return;
      event.preventDefault();
      this.#end(thread);
    };
    return html`<fieldset class="confirm" part="confirm" tabindex="-1" @keydown=${key}>
      <legend>${say("deleteQuestion", { title })}</legend>
      <div class="choices">
        <button type="button" class="button danger" part="button" @click=${remove}>${say("deleteYes")}</button>
        <button type="button" class="button keep" part="button" @click=${() => this.#end(thread)}>${say("deleteNo")}</button>
      </div>
    </fieldset>`;
  }

  #begin(id: string, does: "rename" | "delete"): void {
    this.#busy = { id, does };
    this.#surface.focus(does === "rename" ? ".thread input" : ".thread .keep");
  }

  #end(focused?: Thread): void {
    this.#busy = undefined;
    this.#focus(focused);
  }

  #focus(thread?: Thread, control = ".thread-title"): void {
    this.#surface.focus(thread ? `.thread[data-id="${CSS.escape(thread.id)}"] ${control}` : ".threads");
  }
}
