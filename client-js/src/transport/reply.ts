// Builds one assistant message from a stream's chunks. The AI SDK's own reader would add 50 kB, gzipped.

import { titled } from "../base/titles.ts";
import type { CallPart, Part, UIMessage } from "../base/ui-message.ts";
import type { Chunk, FinishReason, RevisedProposal } from "../base/wire.ts";
import { answered, denied, isCall, withLocal } from "../storage/messages.ts";

export class Reply {
  message?: UIMessage;
  finishReason?: FinishReason;
  readonly #earlier: (id: string) => UIMessage | undefined;

  /** `earlier` gives the message that a stream adds to, if it names one. */
  constructor(earlier: (id: string) => UIMessage | undefined = () => undefined) {
    this.#earlier = earlier;
  }

  /** A replay begins with `start` again, and so replaces what came before it. */
  add(chunk: Chunk): void {
    if (chunk.type === "start") {
      this.message = this.#earlier(chunk.messageId) ?? { id: chunk.messageId, role: "assistant", parts: [] };
      this.finishReason = undefined;
    } else if (chunk.type === "finish") {
      this.finishReason = chunk.finishReason;
      if (this.message && chunk.messageMetadata)
        this.message = { ...this.message, metadata: chunk.messageMetadata };
    } else if (this.message) this.message = { ...this.message, parts: withChunk(this.message.parts, chunk) };
  }
}

/** The server never interleaves parts, so a chunk starts one or belongs to the last, an approval's outcome aside. */
function withChunk(parts: Part[], chunk: Chunk): Part[] {
  const last = parts.at(-1);
  const add = (part: object): Part[] => [...parts, part as Part];
  const change = (fields: object): Part[] => [...parts.slice(0, -1), { ...last, ...fields } as Part];
  const changeCall = (id: string, changed: (part: CallPart) => Part): Part[] =>
    parts.map((part) => (isCall(part) && part.toolCallId === id ? changed(part) : part));
  switch (chunk.type) {
    case "start-step":
      return add({ type: "step-start" });
    case "text-start":
      return add({ type: "text", text: "", state: "streaming" });
    case "reasoning-start":
      return add({ type: "reasoning", text: "", state: "streaming" });
    case "text-delta":
    case "reasoning-delta":
      return last && "text" in last ? change({ text: last.text + chunk.delta }) : parts;
    case "text-end":
    case "reasoning-end":
      return change({ state: "done", providerMetadata: chunk.providerMetadata });
    case "tool-input-available": {
      const { toolName, toolCallId, input, providerMetadata: callProviderMetadata } = chunk;
      return add({
        type: `tool-${toolName}`,
        toolCallId,
        state: "input-available",
        input,
        callProviderMetadata,
        title: chunk.title && titled(chunk.title, input),
      });
    }
    case "tool-approval-request": {
      const { approvalId: id, approvalDescriptor: descriptor, signature } = chunk;
      return change({ state: "approval-requested", approval: { id, descriptor, signature } });
    }
    case "tool-output-available":
      return changeCall(chunk.toolCallId, (part) => answered(part, chunk.output));
    case "tool-output-denied":
      return changeCall(chunk.toolCallId, denied);
    case "data-proposal": {
      const { base: before, proposal: after } = chunk.data as RevisedProposal;
      return changeCall(chunk.id, (part) => withLocal(part, { undo: { before, after } }));
    }
    case "data-payload":
    case "data-started":
      return add(chunk);
    default:
      return parts;
  }
}
