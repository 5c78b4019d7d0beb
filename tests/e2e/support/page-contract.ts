// What the test process and the harness page pass to each other.

import type { FileUIPart, UIMessage } from "ai";

/** With neither `output` nor `throws`, a call waits for the test to answer it. */
export type PageTool = {
  description?: string;
  parameters?: object;
  output?: unknown;
  throws?: string;
  /** The tools of the page that this tool leads to. They are lent before it answers. */
  leadsTo?: PageTools;
};

export type PageTools = Record<string, PageTool>;

export type PageSettings = {
  thread: string;
  tools?: PageTools;
  system?: string;
  query?: Record<string, string>;
  /** Makes `query` an async function, which gives this one from that time on. */
  renewed?: { at: number; query: Record<string, string> };
  app?: object;
};

export type PageCall = { toolCallId: string; toolName: string; input: unknown };

export type Answer = { output: unknown } | { state: "output-error"; errorText: string };

export type PageState = {
  messages: UIMessage[];
  status: string;
  /** Whether the hook shows anything as running, a tool that awaits its answer included. */
  busy: boolean;
  error?: string;
  /** Every call that reached `onToolCall`. */
  calls: PageCall[];
  /** Every chunk that reached `onData`. */
  data: unknown[];
};

export type PageControls = {
  state(): PageState;
  change(settings: Partial<PageSettings>): void;
  send(text: string, files?: FileUIPart[]): void;
  answer(toolCallId: string, answer: Answer): void;
  approve(id: string, approved: boolean): void;
  restore(messages: UIMessage[]): void;
  stop(): void;
  regenerate(): void;
  clear(): void;
  disconnect(): void;
  reconnect(): void;
};

export type PageGlobals = { mount(settings: PageSettings): void; controls?: PageControls };
