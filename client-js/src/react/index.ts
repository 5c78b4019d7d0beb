"use client";

export type { ChatOptions, ChatTool } from "../client/sessions.ts";
export { AppProvider, useStarters } from "../react-support/app.tsx";
export { useLendhandChat } from "../react-support/chat.ts";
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
