// Takes in messages from the server and from the host, by id, so that neither overwrites what it has not seen.

import type { CallPart, UIMessage } from "../base/ui-message.ts";
import {
  closeCalls,
  isCall,
  isOpen,
  isUnanswered,
  type Message,
  mapCalls,
  noteCode,
  withoutTurn,
} from "../storage/messages.ts";
import { openTurns, spliced } from "./spans.ts";

type Ids = ReadonlySet<string>;

/** `given` in place of `known`. Its notes and its turn stay, and so does each call that `keeps` picks. */
function replacing(
  known: Message | undefined,
  given: UIMessage,
  keeps: (given: CallPart, known: CallPart) => boolean,
): Message {
  const calls = new Map(known?.parts.filter(isCall).map((part) => [part.toolCallId, part]));
  const { parts } = mapCalls(closeCalls(given), (part) => {
    const mine = calls.get(part.toolCallId);
    return mine && (isOpen(mine) || keeps(part, mine)) ? mine : part;
  });
  const notes = parts.some(noteCode) ? [] : (known?.parts.filter(noteCode) ?? []);
  return {
    ...withoutTurn(given),
    parts: [...parts, ...notes],
    ...(known?.lendhand && { lendhand: known.lendhand }),
  };
}

/** The browser knows best how its own calls ended. */
function fromServer(known: Message | undefined, given: UIMessage): Message {
  return replacing(known, given, (theirs, mine) => !isUnanswered(mine) || isUnanswered(theirs));
}

/** A host may be a render behind, and a runtime reports its own cancelling of a call as a failure. */
function fromHost(known: Message | undefined, given: UIMessage): Message {
  return replacing(
    known,
    given,
    (theirs, mine) => isUnanswered(theirs) || (isUnanswered(mine) && theirs.state === "output-error"),
  );
}

/** `first`, with each message that only `second` has put after the one that it follows there. No turn is split. */
function union(first: Message[], second: Message[]): Message[] {
  const following = new Map<string, Message[]>(first.map(({ id }) => [id, []]));
  const merged: Message[] = [];
  let run = merged;
  for (const message of second) {
    const next = following.get(message.id);
    if (next) run = next;
    else run.push(message);
  }
  const laterTurns: Message[] = [];
  for (const message of first) {
    if (message.role === "user") merged.push(...laterTurns.splice(0));
    merged.push(message);
    let into = merged;
    for (const extra of following.get(message.id) ?? []) {
      if (extra.role === "user") into = laterTurns;
      into.push(extra);
    }
  }
  return [...merged, ...laterTurns];
}

/** The server keeps whatever any client has sent it. */
function isReadable({ id, parts }: UIMessage): boolean {
  return (
    typeof id === "string" && Array.isArray(parts) && parts.every((part) => typeof part?.type === "string")
  );
}

function byId(messages: Message[]): Map<string, Message> {
  return new Map(messages.map((message) => [message.id, message]));
}

/** Also drops a note that stood alone after a message that is removed. */
export function without(messages: Message[], removed: Ids): Message[] {
  const isOrphan = ({ parts }: Message, before?: Message): boolean =>
    !!before && removed.has(before.id) && parts.length === 1 && !!noteCode(parts[0]);
  return messages.filter((message, at) => !removed.has(message.id) && !isOrphan(message, messages[at - 1]));
}

/** A whole message that came outside any turn of ours. It goes before the turns that are unsent. */
export function takeMessage(messages: Message[], given: UIMessage): Message[] {
  const known = messages.findLastIndex(({ id }) => id === given.id);
  if (known >= 0) return spliced(messages, known, 1, fromServer(messages[known], given));
  return spliced(messages, openTurns(messages)[0]?.start ?? messages.length, 0, fromServer(undefined, given));
}

/** The server's own history. What was `edited` here stays so, as does an open turn, and one that is unsent stays last. */
export function takeTranscript(
  messages: Message[],
  transcript: UIMessage[],
  removed: Ids,
  edited?: Ids,
): Message[] {
  const unsent = openTurns(messages).find(({ turn }) => turn.unsent)?.start ?? messages.length;
  const [known, waiting] = [byId(messages), byId(messages.slice(unsent))];
  let isInOpenTurn = false;
  const theirs = transcript.filter(isReadable).flatMap((given) => {
    const mine = known.get(given.id);
    if (given.role === "user") isInOpenTurn = !!mine?.lendhand;
    if (removed.has(given.id) || waiting.has(given.id)) return [];
    return isInOpenTurn || edited?.has(given.id) ? (mine ?? []) : fromServer(mine, given);
  });
  return [...union(theirs, without(messages.slice(0, unsent), removed)), ...messages.slice(unsent)];
}

/** The host's `setMessages`. Those with an id in `unchanged` stay as they are stored. */
export function takeEdit(messages: Message[], edited: UIMessage[], unchanged: Ids, removed: Ids): Message[] {
  const known = byId(messages);
  const theirs = edited.flatMap((given) => {
    const mine = known.get(given.id);
    return unchanged.has(given.id) ? (mine ?? []) : fromHost(mine, given);
  });
  return union(theirs, without(messages, removed));
}
