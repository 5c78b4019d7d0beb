// Messages in the shape of the AI SDK's `UIMessage`, so that a host needs no copy of that package. A test holds the two
// to be interchangeable.

type JsonValue = null | string | number | boolean | readonly JsonValue[] | Readonly<JsonObject>;
type JsonObject = { [key: string]: JsonValue | undefined };
type Metadata = Record<string, JsonObject>;
type Sealed = { providerMetadata?: Metadata };
type Streamed = Sealed & { text: string; state?: "streaming" | "done" };

type Approval = { id: string; descriptor?: unknown; signature?: string };
type Decided<Approved> = Approval & { approved: Approved; reason?: string };
type Unsettled = { output?: never; errorText?: never };

type Invocation = {
  toolCallId: string;
  title?: string;
  toolMetadata?: JsonObject;
  callProviderMetadata?: Metadata;
  providerExecuted?: boolean;
} & (
  | (Unsettled & { state: "input-streaming"; input?: unknown; approval?: never })
  | (Unsettled & { state: "input-available"; input: unknown; approval?: never })
  | (Unsettled & { state: "approval-requested"; input: unknown; approval: Approval & { approved?: never } })
  | (Unsettled & { state: "approval-responded"; input: unknown; approval: Decided<boolean> })
  | (Unsettled & { state: "output-denied"; input: unknown; approval: Decided<false> })
  | {
      state: "output-available";
      input: unknown;
      output: unknown;
      errorText?: never;
      approval?: Decided<true>;
    }
  | { state: "output-error"; input: unknown; output?: never; errorText: string; approval?: Decided<true> }
);

export type TextPart = Streamed & { type: "text" };
export type FilePart = Sealed & { type: "file"; mediaType: string; filename?: string; url: string };
export type CallPart = Invocation & ({ type: `tool-${string}` } | { type: "dynamic-tool"; toolName: string });

export type Part =
  | TextPart
  | FilePart
  | CallPart
  | (Streamed & { type: "reasoning" })
  | { type: `data-${string}`; id?: string; data: unknown }
  | { type: "step-start" }
  | { type: "source-url"; sourceId: string; url: string; title?: string }
  | { type: "source-document"; sourceId: string; mediaType: string; title: string; filename?: string }
  | { type: "reasoning-file"; mediaType: string; url: string }
  | { type: "steering-message"; id: string; parts: (TextPart | FilePart)[] }
  | { type: "custom"; kind: `${string}.${string}` };

export interface UIMessage {
  id: string;
  role: "system" | "user" | "assistant";
  metadata?: unknown;
  parts: Part[];
}
