// A change that waits for the person: what its card shows, and which of its records are ticked.

import { sayer } from "../../../base/say.ts";
import type { Edit, FieldType } from "../../../data/types.ts";
import { type Question, visible } from "../../questions.ts";
import type { Collection } from "../collection.ts";
import { RECORD_LABELS, type RecordLabel } from "../wording/labels.ts";
import { isBlank, Wording } from "../wording/wording.ts";
import { canUndo, type Vetted } from "./vetting.ts";

/** A record that is to be removed is known by its label and this many short values. */
const KNOWN_BY = 4;
const SHORT_CHARS = 60;

const HEADINGS = { create: "willCreate", update: "willUpdate", remove: "willRemove" } as const;
const QUESTIONS = { create: "creating", update: "updating", remove: "removing" } as const;

/** The open ones, by call. A question carries only the call, since a chat may copy or compare it at each drawing. */
export const previews: Map<string, Preview> = new Map();

export interface Difference {
  field: string;
  before?: string;
  after?: string;
}

export class Preview {
  readonly change: Vetted;
  readonly unticked: Set<Edit>;
  /** Those that an unfinished change has reached. They start unticked, and come last. */
  readonly repeats: ReadonlyMap<Edit, RecordLabel>;
  readonly #isReversible: boolean;
  readonly #mayRenumber: boolean;
  readonly title: string;
  readonly #types: Map<string, FieldType>;

  constructor(collection: Collection, change: Vetted, repeats: Map<Edit, RecordLabel>, isKept: boolean) {
    this.change = {
      ...change,
      edits: [...change.edits.filter((edit) => !repeats.has(edit)), ...repeats.keys()],
    };
    this.unticked = new Set(repeats.keys());
    this.repeats = repeats;
    this.#isReversible = isKept && canUndo(collection, change.kind);
    this.#mayRenumber = change.kind === "remove" && !collection.keepsIds;
    this.title = collection.title;
    this.#types = new Map(change.columns.map(({ field, type }) => [field, type]));
  }

  get ticked(): Edit[] {
    return this.change.edits.filter((edit) => !this.unticked.has(edit));
  }

  /** Whether any of these could be taken back. */
  canUndo(edits: Edit[]): boolean {
    return this.#isReversible && edits.some((edit) => !this.change.final.has(edit));
  }

  /** What Undo would not do for the ticked records. */
  warnings({ say }: Wording): string[] {
    const { ticked } = this;
    if (ticked.length === 0) return [];
    if (!this.canUndo(ticked)) return [say("changeFinal")];
    const count = ticked.filter((edit) => this.change.final.has(edit)).length;
    return [
      count > 0 ? say("changePartlyFinal", { count }) : [],
      this.#mayRenumber ? say("changeNewIds") : [],
    ].flat();
  }

  /** What there is to know of one record, beside its values. */
  remark(edit: Edit): RecordLabel | undefined {
    const { final, edits } = this.change;
    return (
      this.repeats.get(edit) ?? (final.has(edit) && final.size < edits.length ? "changeFinal" : undefined)
    );
  }

  leftOut({ say }: Wording): [label: string, reason: string][] {
    const { leftOut, forbidden } = this.change;
    const all = [...leftOut, ...forbidden.map((label) => ({ label, reason: say("recordForbidden") }))];
    return all.map(({ label, reason }) => [visible(label), visible(reason)]);
  }

  heading({ say }: Wording): string {
    const count = this.change.edits.length - this.unticked.size;
    return say(HEADINGS[this.change.kind], { title: this.title, count });
  }

  chosen(wording: Wording): string | undefined {
    const { selection } = this.change;
    const how = selection && (wording.selection(selection).join(" · ") || wording.say("whereAll"));
    return how && wording.say("changeChosen", { how });
  }

  /** Every value that would be written, whole. */
  differences({ label, before, values }: Edit, wording: Wording): Difference[] {
    const text = (value: unknown, field: string): string =>
      wording.value(value, field, this.#types.get(field));
    if (values)
      return Object.entries(values).map(([field, value]) => ({
        field: wording.field(field),
        before: before && text(before[field], field),
        after: text(value, field),
      }));
    const isTelling = ([field, value]: [string, unknown]): boolean =>
      this.#types.has(field) &&
      !isBlank(value) &&
      value !== label &&
      text(value, field).length <= SHORT_CHARS;
    return Object.entries(before ?? {})
      .filter(isTelling)
      .slice(0, KNOWN_BY)
      .map(([field, value]) => ({ field: wording.field(field), before: text(value, field) }));
  }

  question(call: string): Question {
    const say = sayer((label: RecordLabel) => RECORD_LABELS[label], "en");
    const wording = new Wording(say, "en", this.change.names);
    return {
      text: this.heading(wording),
      label: QUESTIONS[this.change.kind],
      detail: { kind: "preview", data: call },
      lines: () => this.#lines(wording),
    };
  }

  /** One line a record, whatever is in its values. */
  #lines(wording: Wording): string[] {
    const { say } = wording;
    const sides = ({ field, before, after }: Difference): string =>
      `${field}: ${[before, after].filter((side) => side !== undefined).join(" → ")}`;
    const line = (label: string, text: string): string =>
      `- ${visible(label)}: ${text}`.replaceAll("\n", "\\n");
    const record = (edit: Edit): string => {
      const remark = this.remark(edit);
      return line(
        edit.label,
        this.differences(edit, wording).map(sides).join("; ") + (remark ? ` (${say(remark)})` : ""),
      );
    };
    const leftOut = [
      ...this.leftOut(wording).map(([label, reason]) => line(label, reason)),
      ...[...this.repeats].map(([{ label }, why]) => line(label, say(why))),
    ];
    return [
      this.warnings(wording),
      this.chosen(wording)?.replaceAll("\n", "\\n") ?? [],
      this.ticked.map(record),
      leftOut.length > 0 ? [say("changeLeftOut", { count: leftOut.length }), ...leftOut] : [],
    ].flat();
  }
}
