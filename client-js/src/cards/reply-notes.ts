// What the server's code says under a reply, where the model's words may say otherwise.

import type { ReplyMetadata, ReplyNote } from "../base/wire.ts";
import type { Label, Words } from "./labels.ts";

const LABELS: Record<ReplyNote, Label> = {
  unchanged: "noteUnchanged",
  "only-opened": "noteOnlyOpened",
  unsent: "noteUnsent",
  figures: "noteFigures",
};

/** A later server may have notes that this does not know. */
export function notesOf(metadata: unknown, { say }: Words): string[] {
  const { notes }: Partial<ReplyMetadata> = Object(metadata);
  return [notes ?? []].flat().flatMap((note) => (Object.hasOwn(LABELS, note) ? say(LABELS[note]) : []));
}
