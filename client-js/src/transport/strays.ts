// Streams that belong to no turn of this tab: the outcome of a write that was stopped, or a reply that
// was asked for on a device which has gone. They are kept as messages, and none of their calls runs.

import type { Response } from "../base/wire.ts";
import { noteOf, openCalls } from "../storage/messages.ts";
import { Incoming, pushOf } from "./incoming.ts";
import { Reply } from "./reply.ts";
import type { Inbox } from "./transport.ts";

export class Strays {
  readonly #inbox: Inbox;
  readonly #send: (frame: object) => void;
  readonly #reading = new Map<string, { stream: Incoming; reply: Reply }>();

  constructor(inbox: Inbox, send: (frame: object) => void) {
    this.#inbox = inbox;
    this.#send = send;
  }

  accept(id: string): void {
    this.#start(id);
    this.#send({ type: "cf_agent_stream_resume_ack", id });
  }

  forget(): void {
    this.#reading.clear();
  }

  read(frame: Response): void {
    const { id, done } = frame;
    const isPush = !!pushOf(id);
    // A push opens with an empty frame. Without that, this is the rest of one that a stopped turn was reading.
    if (isPush && !frame.body && !done) this.#start(id);
    const { stream, reply } = this.#reading.get(id) ?? {};
    const failure = stream?.read(frame);
    if (!done) return;
    this.#reading.delete(id);
    if (!reply?.message || frame.outcome === "recovering") return;
    const { parts } = reply.message;
    const [call] = isPush ? [] : openCalls(reply.message);
    if (call) this.#send({ type: "cf_agent_chat_request_cancel", id: call.id });
    const message = { ...reply.message, parts: failure ? [...parts, noteOf(failure)] : parts };
    // A late revision comes with no parts, if its call is in the message that asked for approval.
    const saved = message.parts.length > 0 ? this.#inbox.message(message) : Promise.resolve();
    void saved.then(() => this.#send({ type: "lendhand_received", id }));
  }

  #start(id: string): void {
    const reply = new Reply();
    const stream = new Incoming(id, (chunk) => {
      reply.add(chunk);
      this.#inbox.data(chunk);
    });
    this.#reading.set(id, { stream, reply });
  }
}
