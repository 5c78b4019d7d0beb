// What a host draws, worked out from the stored messages and this tab's turns.

import { errorOf, type LendhandError } from "../base/errors.ts";
import type { Part, UIMessage } from "../base/ui-message.ts";
import {
  type Call,
  closeCalls,
  type Done,
  type Message,
  mapCalls,
  noteCode,
  openCalls,
  readNote,
  withoutTurn,
} from "../storage/messages.ts";
import { noteMessage, openTurns } from "./spans.ts";
import type { Turn } from "./turn.ts";

export interface SessionState {
  messages: UIMessage[];
  /** It is `ready` while calls are being answered. */
  status: "submitted" | "streaming" | "ready" | "error";
  /** Why the last turn failed. The sentence of an earlier one is in its messages. */
  error: LendhandError | undefined;
  /** False until the stored conversation has been read. */
  isLoaded: boolean;
  /** The calls that this tab has yet to answer. */
  calls: Call[];
  /** What the person has done since their last message. It goes with the next. */
  ran: Done[];
  /** A turn is open, in this tab or another. */
  isBusy: boolean;
  /** Why the Worker refuses the socket, while it does. */
  connectionError: LendhandError | undefined;
}

/** These say how a reply ended, and are no failure. */
const REMARKS = ["output-limit", "stopped", "left"];

type Drawn = Pick<SessionState, "messages" | "status" | "error" | "calls" | "isBusy">;

/** Gives the same objects for as long as what they show is the same. */
export class View {
  readonly #disconnected = errorOf("disconnected");
  readonly #waiting = noteMessage("waiting", errorOf("waiting"));
  readonly #shown = new WeakMap<Message, UIMessage>();
  readonly #elsewhere = new WeakMap<Message, UIMessage>();
  readonly #failed = new WeakMap<Message, { rest: UIMessage[]; error: LendhandError | undefined }>();
  /** The message whose failure the host has cleared. */
  dismissed?: string;

  draw(stored: Message[], turns: ReadonlyMap<string, Turn>): Drawn {
    const [first] = openTurns(stored);
    const own = first && turns.get(first.turn.id);
    const messages = stored.map((message, at) => {
      if (!first || at <= first.start || at >= first.end)
        return once(this.#shown, message, () => closeCalls(withoutTurn(message)));
      return own ? message : once(this.#elsewhere, message, () => runElsewhere(message));
    });
    const idle: Drawn = { messages, status: "ready", error: undefined, calls: [], isBusy: !!first };
    if (!first) return this.#withFailure(idle, stored.at(-1));
    if (!own) return turns.size > 0 ? { ...idle, status: "submitted" } : idle;
    if (own.phase === "calls") return { ...idle, calls: first.replies.flatMap(openCalls) };
    if (!own.isHeldUp) return { ...idle, status: own.phase };
    if (first.turn.unsent) return { ...idle, status: "submitted", messages: [...messages, this.#waiting] };
    return { ...idle, status: "error", error: this.#disconnected };
  }

  /** Hosts show `error` themselves, so its note is left out until the turn is no longer the last. */
  #withFailure(drawn: Drawn, last: Message | undefined): Drawn {
    const code = noteCode(last?.parts.at(-1));
    if (!last || !code || REMARKS.includes(code) || last.id === this.dismissed) return drawn;
    const { rest, error } = once(this.#failed, last, () => {
      const parts: Part[] = last.parts.slice(0, -1);
      return { rest: parts.length > 0 ? [{ ...last, parts }] : [], error: readNote(last.parts.at(-1)) };
    });
    return { ...drawn, messages: [...drawn.messages.slice(0, -1), ...rest], status: "error", error };
  }
}

/** No runtime runs a call that is marked so. */
function runElsewhere(message: Message): UIMessage {
  return mapCalls(message, (part) =>
    part.state === "input-available" ? { ...part, providerExecuted: true } : part,
  );
}

function once<T>(cache: WeakMap<Message, T>, message: Message, make: () => T): T {
  const value = cache.get(message) ?? make();
  cache.set(message, value);
  return value;
}
