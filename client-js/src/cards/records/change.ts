// A change under its call's line: its progress, what came of it, and its Undo. It draws what the ledger holds, in any tab.

import { settle } from "../../lending/collections/changes/closing.ts";
import {
  Ledger,
  type Mark,
  type News,
  type Summary,
  type Tally,
} from "../../lending/collections/changes/ledger.ts";
import { collectionFor, undoChange, undoing } from "../../lending/collections/changes/undoing.ts";
import type { RecordLabel } from "../../lending/collections/wording/labels.ts";
import type { Wording } from "../../lending/collections/wording/wording.ts";
import type { Keeper } from "../../lending/keeper.ts";
import { make, visible } from "../../lending/shared.ts";
import type { Setting } from "../setting.ts";
import { folded, remarks } from "./pages.ts";
import { button, quiet, setUp, warning } from "./setup.ts";

const HEADINGS = { create: "didCreate", update: "didUpdate", remove: "didRemove" } as const;
const REMARKS: Record<Exclude<Mark["state"], "done">, RecordLabel> = {
  begun: "recordUncertain",
  failed: "recordFailed",
  changed: "recordChanged",
  gone: "recordGone",
  edited: "recordEdited",
  unknown: "recordUnknown",
  renumbered: "recordRenumbered",
};

class Account {
  readonly #keeper: Keeper;
  readonly #ledger: Ledger;
  readonly #setting: Setting;
  readonly #wording: Wording;
  /** It stays in place, so that a screen reader hears it change and the focus has somewhere to go. */
  readonly #status = make("div", { role: "status", tabindex: "-1" });
  readonly #rest = make("div", { class: "lendhand-stack" });
  #showProgress?: (progress: NonNullable<News["progress"]>) => void;
  #drawn?: string;

  constructor(call: string, keeper: Keeper, setting: Setting, wording: Wording) {
    this.#keeper = keeper;
    this.#ledger = new Ledger(keeper, call);
    this.#setting = setting;
    this.#wording = wording;
    setting.home.append(this.#status, this.#rest);
    this.#ledger.watch(
      (progress) => (progress ? this.#showProgress?.(progress) : this.draw().catch(keeper.report)),
      setting.chat.signal,
    );
  }

  async draw(): Promise<void> {
    const summary = await this.#ledger.summary();
    const key = `${summary?.phase} ${summary?.undos} ${summary?.run.done}`;
    if (key === this.#drawn) return;
    [this.#drawn, this.#showProgress] = [key, undefined];
    const hadFocus = this.#rest.matches(":focus-within");
    if (!summary) this.#show([quiet(this.#wording.say("changeLost"))], []);
    else if (summary.phase === "still") this.#drawOutcome(summary);
    else this.#drawProgress(summary);
    if (hadFocus) this.#status.focus({ preventScroll: true });
  }

  #show(status: Node[], rest: (Node | string)[]): void {
    this.#status.replaceChildren(...status);
    this.#rest.replaceChildren(...rest);
  }

  #drawProgress({ phase, run }: Summary): void {
    const [{ call }, text, bar] = [this.#ledger, quiet(""), make("progress", { part: "progress" })];
    this.#showProgress = ({ count, total }) => {
      text.textContent = bar.ariaLabel = this.#wording.say(
        phase === "running" ? "changeProgress" : "undoProgress",
        { count, total },
      );
      Object.assign(bar, { max: total, value: count });
    };
    this.#showProgress(
      this.#ledger.progressNow ?? { count: 0, total: phase === "running" ? run.total : run.done },
    );
    // The second click of a double click on Undo lands here.
    const stop = button(
      this.#setting.chat.words.say("stop"),
      (event) => event.detail > 1 || undoing.get(call)?.abort(),
    );
    // A run is stopped as any turn is.
    this.#show([], [text, make("div", { class: "lendhand-bar" }, bar, undoing.has(call) ? stop : "")]);
    // The tab that is at work may be closed. With no locks there is no telling that it has been.
    if (navigator.locks) settle(this.#keeper, call).catch(this.#keeper.report);
  }

  #drawOutcome(summary: Summary): void {
    const [{ say }, { kind, title, run, undo, unticked }] = [this.#wording, summary];
    const line = (label: RecordLabel, { done, total }: Tally): HTMLElement =>
      make("p", { dir: "auto" }, make("b", {}, say(label, { title, count: done, total })));
    const status = [line(HEADINGS[kind], run), ...this.#ending(run)];
    if (unticked > 0) status.push(quiet(say("changeUnticked", { count: unticked })));
    if (undo) status.push(line("undoDone", undo), ...this.#ending(undo));
    this.#show(status, [this.#notes(undo ?? run, title), this.#which(summary), this.#undo(summary)]);
  }

  #ending({ ending, unstarted: count, fault }: Tally): HTMLElement[] {
    if (!ending || count === 0) return [];
    const sentence = this.#wording.say(ending === "stopped" ? "changeStopped" : "changeInterrupted", {
      count,
    });
    return [warning(fault ? `${sentence} ${visible(fault.shown)}` : sentence)];
  }

  #remark({ state, reason, newId }: Mark): string {
    const values = { reason: visible(reason?.shown ?? ""), id: String(newId) };
    return state === "done" ? "" : this.#wording.say(REMARKS[state], values);
  }

  #notes({ notes }: Tally, title: string): HTMLElement | string {
    const items = notes.map((note): [string, string] => [visible(note.label.shown), this.#remark(note)]);
    return items.length > 0 ? remarks(items, title, this.#wording) : "";
  }

  /** Every record that the run reached, in its order, so that the person can see where it stopped. */
  #which({ run, undo }: Summary): HTMLElement | string {
    const title = this.#wording.say("changeWhich");
    const list = async (): Promise<Node> => {
      const items = (await this.#ledger.entries()).map(({ label, run, undo }): [string, string] => [
        visible(label.shown),
        undo?.state === "done" ? this.#setting.chat.words.say("undone") : this.#remark(undo ?? run),
      ]);
      return remarks(items, title, this.#wording);
    };
    return run.done > 0 || undo ? folded(title, list) : "";
  }

  #undo(summary: Summary): HTMLElement | string {
    if (!summary.canUndo) return "";
    if (!collectionFor(this.#keeper, summary)) return quiet(this.#wording.say("undoUnlent"));
    const text = summary.undo ? this.#wording.say("undoRest") : this.#setting.chat.words.say("undo");
    const undo = (event: MouseEvent): unknown =>
      event.detail > 1 || undoChange(this.#keeper, this.#ledger.call).catch(this.#keeper.report);
    return make("div", { class: "lendhand-bar" }, button(text, undo, "button undo"));
  }
}

export async function draw({ call }: { call: string }, setting: Setting): Promise<void> {
  const { keeper } = setting.chat;
  if (keeper) await new Account(call, keeper, setting, await setUp(setting)).draw();
}
