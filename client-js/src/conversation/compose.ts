// Turns what a host passes to `sendMessage` into a message.

import { newId } from "../base/ids.ts";
import type { FilePart, UIMessage } from "../base/ui-message.ts";

/** What `sendMessage` takes, as in the AI SDK. With `messageId`, it replaces that message and all after it. */
export type Outbound = Partial<UIMessage> & {
  text?: string;
  files?: FileList | FilePart[];
  messageId?: string;
};

export interface RequestOptions {
  headers?: Record<string, string> | Headers;
  body?: object;
  metadata?: unknown;
}

/** Nothing is awaited unless there are files to read, so that the message shows at once. */
export function hasFileList(given: Outbound): given is Outbound & { files: FileList } {
  return !!given.files && !Array.isArray(given.files);
}

export function readFiles(files: ArrayLike<File>): Promise<FilePart[]> {
  const read = (file: File): Promise<FilePart> =>
    new Promise((resolve, reject) => {
      const reader = new FileReader();
      reader.onload = () =>
        resolve({ type: "file", mediaType: file.type, filename: file.name, url: String(reader.result) });
      reader.onerror = () => reject(reader.error);
      reader.readAsDataURL(file);
    });
  return Promise.all(Array.from(files, read));
}

export function compose(given: Outbound & { files?: FilePart[] }): UIMessage {
  const { text, files = [], parts, messageId, id = messageId ?? newId(), role = "user", ...rest } = given;
  return {
    ...rest,
    id,
    role,
    parts: parts ?? [...files, ...(text === undefined ? [] : [{ type: "text" as const, text }])],
  };
}
