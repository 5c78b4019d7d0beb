// A proposal that both the person and the assistant edit.

import { useEffect, useRef, useState } from "react";
import { isSame, rebase } from "../lending/rebase.ts";
import { useAppState } from "../react-support/app.tsx";
import { useLatest } from "../react-support/latest.ts";
import { useRevised } from "./made.tsx";
import { usePublishMeta, useUnsaved } from "./publish.ts";

export interface ProposalState<Proposal> {
  /** As stored, with the person's unsaved edits. */
  proposal: Proposal | undefined;
  isEdited: boolean;
  edit(next: Proposal): void;
  /** Drops the unsaved edits. */
  discard(): void;
  /** Runs a write that gives the new stored proposal. It does nothing while another is under way. */
  save(write: (proposal: Proposal) => Promise<Proposal>): Promise<void>;
}

/**
 * Publishes a proposal with the person's edits, and takes the assistant's revisions. An edit that is made while
 * a revision or a save is under way is kept. `store` hears of each new stored proposal, and should update `stored`.
 */
export function useProposal<Proposal extends object>(
  kind: string,
  stored: Proposal | undefined,
  store: (proposal: Proposal) => void,
): ProposalState<Proposal> {
  const { witnesses } = useAppState();
  const [edited, setEdited] = useState<Proposal>();
  const proposal = edited ?? stored;
  const latest = useLatest({ proposal, store });
  /** What the reviser is working from. */
  const shown = useRef<Proposal | undefined>(undefined);
  const isSaving = useRef(false);
  useEffect(() => {
    const note = (): void => {
      shown.current = latest.current.proposal;
    };
    witnesses.add(note);
    return () => void witnesses.delete(note);
  }, [witnesses, latest]);

  function take(next: Proposal, base: Proposal | undefined): void {
    latest.current.store(next);
    setEdited((mine) => {
      const kept = mine && base && (rebase(base, mine, next) as Proposal);
      return isSame(kept, next) ? undefined : kept;
    });
  }
  usePublishMeta("proposal", proposal && { ...proposal, kind });
  useRevised<Proposal>(kind, (next) => {
    take(next, shown.current ?? stored);
    shown.current = next;
  });
  useUnsaved(!!edited);
  return {
    proposal,
    isEdited: !!edited,
    edit: (next) => setEdited(isSame(next, stored) ? undefined : next),
    discard: () => setEdited(undefined),
    async save(write) {
      if (isSaving.current || !proposal) return;
      isSaving.current = true;
      try {
        take(await write(proposal), proposal);
      } finally {
        isSaving.current = false;
      }
    },
  };
}
