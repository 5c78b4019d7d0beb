// Changes to a conversation's turns. Each is applied twice, to what a tab shows and to what is stored,
// and does nothing to a turn that has ended meanwhile.

import { errorOf, type LendhandError } from "../base/errors.ts";
import {
  closeCalls,
  isCall,
  isOpen,
  type Message,
  noteOf,
  type OpenTurn,
  withoutTurn,
} from "../storage/messages.ts";

/** An open turn, and where it is: the person's message is at `start`, and its replies end before `end`. */
export interface Span {
  turn: OpenTurn;
  start: number;
  end: number;
  replies: Message[];
}

/** Oldest first. Only the first is ever running; the others wait to be sent. */
export function openTurns(messages: Message[]): Span[] {
  const isNext = (message?: Message): boolean => !message || message.role === "user" || !!message.lendhand;
  const spans: Span[] = [];
  messages.forEach(({ lendhand: turn }, start) => {
    if (!turn) return;
    let end = start + 1;
    while (!isNext(messages[end])) end++;
    spans.push({ turn, start, end, replies: messages.slice(start + 1, end) });
  });
  return spans;
}

export function spanOf(messages: Message[], id: string): Span | undefined {
  return openTurns(messages).find(({ turn }) => turn.id === id);
}

export function hasOpenCalls({ replies }: Span): boolean {
  return replies.some(({ parts }) => parts.some(isOpen));
}

/** Over HTTP, the server has announced a write, and hanging up now would lose its outcome. */
export function isWriting({ replies }: Span): boolean {
  return replies.at(-1)?.parts.at(-1)?.type === "data-started";
}

export function updateTurn(
  messages: Message[],
  id: string,
  change: (turn: OpenTurn) => Partial<OpenTurn>,
): Message[] {
  return messages.map((message) => {
    const turn = message.lendhand;
    return turn?.id === id ? { ...message, lendhand: { ...turn, ...change(turn) } } : message;
  });
}

/** Adds a reply to its turn, or replaces the one with its id. */
export function putReply(messages: Message[], id: string, reply: Message): Message[] {
  const span = spanOf(messages, id);
  if (!span) return messages;
  const known = messages.findLastIndex((message) => message.id === reply.id);
  return known < 0 ? spliced(messages, span.end, 0, reply) : spliced(messages, known, 1, reply);
}

export function noteMessage(turn: string, why: LendhandError): Message {
  return { id: `${turn}-note`, role: "assistant", parts: [noteOf(why)] };
}

export function endTurn(messages: Message[], id: string, why?: LendhandError): Message[] {
  const span = spanOf(messages, id);
  if (!span) return messages;
  const { turn, start, end } = span;
  const replies = span.replies.map((reply) => closeCalls(reply, (call) => !turn.asking?.includes(call)));
  const last = replies.at(-1);
  // After calls the note stands alone, so that Retry drops only the note and runs none of them again.
  if (why && last && !last.parts.some(isCall)) {
    replies.splice(-1, 1, { ...last, parts: [...last.parts, noteOf(why)] });
  } else if (why) replies.push(noteMessage(id, why));
  return spliced(messages, start, end - start, withoutTurn(messages[start] as Message), ...replies);
}

/** Ends a turn for the person, at once or as soon as its write has ended. */
export function stopTurn(messages: Message[], id: string, why: LendhandError): Message[] {
  const span = spanOf(messages, id);
  return span && isWriting(span)
    ? updateTurn(messages, id, () => ({ stopping: true }))
    : endTurn(messages, id, why);
}

/** Stops the turns that the server has, for a new message. */
export function makeWay(messages: Message[], own: ReadonlySet<string>): Message[] {
  const why = (span: Span): LendhandError =>
    errorOf(own.has(span.turn.id) ? "stopped" : hasOpenCalls(span) ? "expired" : "superseded");
  return openTurns(messages)
    .filter(({ turn }) => !turn.unsent)
    .reduce((all, span) => stopTurn(all, span.turn.id, why(span)), messages);
}

export function spliced(messages: Message[], at: number, count: number, ...added: Message[]): Message[] {
  return [...messages.slice(0, at), ...added, ...messages.slice(at + count)];
}
