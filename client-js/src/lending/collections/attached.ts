// The CSV files of a conversation.

import type { FilePart } from "../../base/ui-message.ts";
import type { Message } from "../../storage/messages.ts";

/** The newest first. */
export function csvFiles(messages: readonly Message[]): FilePart[] {
  const files = messages.flatMap(({ role, parts }) =>
    role === "user" ? parts.filter((part) => part.type === "file") : [],
  );
  const isCsv = ({ filename = "", mediaType, url }: FilePart): boolean =>
    url.startsWith("data:") && (/\.[ct]sv\s*$/i.test(filename) || /csv|tab-separated/i.test(mediaType));
  return files.filter(isCsv).reverse();
}
