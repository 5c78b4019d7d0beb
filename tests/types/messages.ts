// Checked by tsc alone: the package's messages and the AI SDK's are interchangeable, and so are the ways to send one.

import type { AbstractChat, UIMessage as Theirs } from "ai";
import type { UIMessage as Ours, Session } from "lendhand";

export const given = (message: Theirs): Ours => message;
export const taken = (message: Ours): Theirs => message;
export const methods = (
  session: Session,
): Pick<AbstractChat<Theirs>, "sendMessage" | "regenerate" | "stop"> => session;
