// The ways in which a turn opens: with a new or edited message, or with an old one that is answered again.

import type { Part } from "../base/ui-message.ts";
import type { Outbox } from "../storage/conversations.ts";
import { type Done, type Message, noteCode, type OpenTurn } from "../storage/messages.ts";
import type { OutboxChange } from "./history.ts";
import { without } from "./merge.ts";
import { withEdits } from "./outbox.ts";
import { ranPart, recordOf, throughChanges } from "./record.ts";
import { endTurn, openTurns } from "./spans.ts";

export interface Opening {
  /** The person's message, which is the last of theirs once `change` has been made. */
  question: Message;
  change(messages: Message[]): Message[];
  changeOutbox: OutboxChange;
  manner?: Pick<OpenTurn, "regenerates" | "answerOnly">;
}

/** `written` takes the place of `dropped`, and carries the record of those, and of what was done by hand. */
export function withMessage(written: Message, dropped: Message[], unfiled: Done[], { ran }: Outbox): Opening {
  const isOwn = (part: Part): boolean => dropped.length === 0 || part.type !== "data-ran";
  const parts = [...written.parts.filter(isOwn), ...recordOf(dropped), ...[...unfiled, ...ran].map(ranPart)];
  const [question, gone] = [{ ...written, parts }, dropped.map(({ id }) => id)];
  return {
    question,
    change: (all) => [...without(all, new Set([...gone, question.id])), question],
    changeOutbox: withEdits(gone, gone.includes(question.id) ? [question.id] : [], ran),
  };
}

const ended = (all: Message[]): Message[] =>
  openTurns(all).reduce((rest, { turn }) => endTurn(rest, turn.id), all);

/** Drops the messages from `from` on, but for the changes of the turn that is then the last. */
export function again(shown: Message[], from: number): Opening {
  const messages = ended(shown);
  const start = messages.findLastIndex(({ role }, at) => role === "user" && at < from);
  const next = messages.findIndex(({ role }, at) => role === "user" && at > start);
  const [asked, end] = [messages[start], next < 0 ? messages.length : next];
  if (!asked) throw new TypeError("There is no message of the person's to answer.");
  const replies = messages.slice(start + 1, end);
  const [changes, last] = [throughChanges(replies), replies.at(-1)?.parts.at(-1)];
  const question = { ...asked, parts: [...asked.parts, ...recordOf(messages.slice(end))] };
  const kept = new Map(
    [question, ...changes.slice(from - start - 1)].map((message) => [message.id, message]),
  );
  const gone = messages.slice(Math.max(from, start + 1 + changes.length)).map(({ id }) => id);
  const wasAnswered = last?.type === "text" && !noteCode(last);
  return {
    question,
    change: (all) => without(ended(all), new Set(gone)).map((message) => kept.get(message.id) ?? message),
    changeOutbox: withEdits(gone, []),
    manner: { regenerates: true, answerOnly: (wasAnswered && changes.length > 0) || undefined },
  };
}
