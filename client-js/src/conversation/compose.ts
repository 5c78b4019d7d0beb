// Turns what a host passes to `sendMessage` into a message.

import type { AbstractChat, FileUIPart, UIMessage } from "ai";
import { newId } from "../base/ids.ts";
import type { Ran } from "../base/wire.ts";

export type Outbound = NonNullable<Parameters<AbstractChat<UIMessage>["sendMessage"]>[0]>;

/** Nothing is awaited unless there are files to read, so that the message shows at once. */
export function hasFileList(given: Outbound): given is Outbound & { files: FileList } {
  return !!given.files && !Array.isArray(given.files);
}

export function readFiles(files: ArrayLike<File>): Promise<FileUIPart[]> {
  const read = (file: File): Promise<FileUIPart> =>
    new Promise((resolve, reject) => {
      const reader = new FileReader();
      reader.onload = () =>
        resolve({ type: "file", mediaType: file.type, filename: file.name, url: String(reader.result) });
      reader.onerror = () => reject(reader.error);
      reader.readAsDataURL(file);
    });
  return Promise.all(Array.from(files, read));
}

/** `ran` is what the person has run since their last message. */
export function compose(given: Outbound, ran: Ran[]): UIMessage {
  const {
    text,
    files = [],
    parts,
    messageId,
    id = messageId ?? newId(),
    role = "user",
    ...rest
  } = given as Partial<UIMessage> & {
    text?: string;
    files?: FileUIPart[];
    messageId?: string;
  };
  const written = parts ?? [...files, ...(text === undefined ? [] : [{ type: "text" as const, text }])];
  return {
    ...rest,
    id,
    role,
    parts: [...written, ...ran.map((data) => ({ type: "data-ran" as const, data }))],
  };
}
