"use client";

export type { ChatOptions, ChatTool } from "../session/create.ts";
export { AppProvider, useStarters } from "./app.tsx";
export { useLendhandChat } from "./chat.ts";
export { PayloadCard, useDraft, useRevised } from "./made.tsx";
export { type ProposalState, useProposal } from "./proposal.ts";
export {
  type Command,
  useAction,
  useActions,
  useFilters,
  usePublishMeta,
  useSort,
  useUnsaved,
} from "./publish.ts";
