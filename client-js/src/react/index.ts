"use client";

export type { ChatOptions, ChatTool } from "../client/sessions.ts";
export type { Command } from "../lending/actions.ts";
export { CallDetail } from "../react-support/call-detail.tsx";
export { ConfirmCard } from "../react-support/confirm-card.tsx";
export { useLendhandChat } from "./chat.ts";
export {
  useAction,
  useActions,
  useFilters,
  usePublishMeta,
  useSort,
  useStarters,
  useUnsaved,
} from "./lend.ts";
export { PayloadCard, useDraft } from "./made.tsx";
export { type ProposalState, useProposal, useRevised } from "./proposal.ts";
export { AppProvider } from "./provider.tsx";
