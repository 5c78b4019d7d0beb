import { useMemo, useReducer } from "react";
import { isAbout, LentProposal, type Write } from "../lending/proposal.ts";
import { useLatest } from "../react-support/latest.ts";
import { useLend } from "../react-support/lending.ts";

export interface ProposalState<Proposal> {
  /** As stored, with the person's unsaved edits. */
  proposal: Proposal | undefined;
  isEdited: boolean;
  edit(next: Proposal): void;
  /** Drops the unsaved edits. */
  discard(): void;
  /** Runs a write that gives the new stored proposal. It does nothing while another is under way. */
  save(write: Write<Proposal>): Promise<void>;
}

/**
 * Publishes a proposal with the person's edits, and takes the assistant's revisions. An edit that is made while
 * a revision or a save is under way is kept. `store` hears of each new stored proposal, and should update `stored`.
 * With `write`, the page undoes a revision by itself.
 */
export function useProposal<Proposal extends object>(
  kind: string,
  stored: Proposal | undefined,
  store: (proposal: Proposal) => void,
  { write }: { write?: Write<Proposal> } = {},
): ProposalState<Proposal> {
  const owner = useLatest({ kind, stored, store, write });
  const [, redraw] = useReducer((count: number) => count + 1, 0);
  const lent = useMemo(() => new LentProposal(() => owner.current, redraw), [owner]);
  useLend(lent.lent);
  const { value: proposal, isEdited, edit, save } = lent;
  return { proposal, isEdited, edit, discard: () => edit(undefined), save };
}

/** Hears each revision that the assistant has written to a proposal of this kind. */
export function useRevised<Proposal>(kind: string, show: (proposal: Proposal) => void): void {
  useLend(() => ({ revised: ({ proposal }) => isAbout(proposal, kind) && show(proposal as Proposal) }));
}
