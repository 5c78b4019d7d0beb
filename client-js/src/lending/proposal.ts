// A proposal that both the person and the assistant edit. It knows no framework.

import { isSame } from "../base/json.ts";
import type { RevisedProposal } from "../base/wire.ts";
import type { Lent } from "./lent.ts";
import { rebase } from "./rebase.ts";

export type Write<Proposal> = (proposal: Proposal) => Promise<Proposal>;

/** The page's side, as of now. */
export interface ProposalOwner<Proposal> {
  kind: string;
  stored: Proposal | undefined;
  store(proposal: Proposal): void;
  write?: Write<Proposal>;
}

/** Whether a revision is of this kind and, where the kind has several, of this one. */
export function isAbout(revised: unknown, kind: string, shown?: unknown): boolean {
  const ids = [revised, shown].flatMap((one) => Object(one).id ?? []);
  return (Object(revised).kind ?? kind) === kind && ids[0] === ids.at(-1);
}

export class LentProposal<Proposal extends object> {
  readonly #owner: () => ProposalOwner<Proposal>;
  readonly #changed: () => void;
  #edited?: Proposal;
  /** The owner may hear of a new stored proposal a moment later than this does. */
  #taken?: { over: Proposal | undefined; value: Proposal };
  #isSaving = false;

  constructor(owner: () => ProposalOwner<Proposal>, changed: () => void) {
    this.#owner = owner;
    this.#changed = changed;
  }

  /** As stored, with the person's unsaved edits. */
  get value(): Proposal | undefined {
    return this.#edited ?? this.#stored;
  }

  get isEdited(): boolean {
    return !!this.#edited;
  }

  get #stored(): Proposal | undefined {
    if (this.#taken?.over !== this.#owner().stored) this.#taken = undefined;
    return this.#taken?.value ?? this.#owner().stored;
  }

  readonly edit = (next: Proposal | undefined): void => {
    this.#edited = isSame(next, this.#stored) ? undefined : next;
    this.#changed();
  };

  readonly save = async (write: Write<Proposal>): Promise<void> => {
    if (this.value) await this.#write(write, this.value, this.value);
  };

  readonly lent = (): Lent => {
    const [{ kind, write }, { value }, stored] = [this.#owner(), this, this.#stored];
    return {
      meta: { proposal: value && { ...value, kind } },
      unsaved: this.isEdited,
      revised: (revision) => isAbout(revision.proposal, kind, stored) && this.#revised(revision),
      undoOf: (tool, { before, after }) => {
        if (tool !== "revise-proposal" || !write || !stored || !before || !isAbout(after, kind, stored))
          return undefined;
        const undone = rebase(this.#like(after, stored), stored, this.#like(before, stored)) as Proposal;
        return isSame(undone, stored) ? undefined : () => this.#write(write, undone, stored);
      },
    };
  };

  /** What the person has changed since the reviser was given the proposal goes on top of what it made. */
  #revised({ proposal, base }: RevisedProposal): void {
    const [next, stored] = [proposal as Proposal, this.#stored];
    const [ours, theirs] = [stored, next].map((one) => Object(one).baseRevision);
    if (ours > theirs) return;
    this.#take(next, base && Object(base).baseRevision === ours ? this.#like(base, stored) : stored);
  }

  /** The server's copies name their kind and their own revision, which are no edits. */
  #like(copy: unknown, model: unknown): unknown {
    const { kind, baseRevision } = Object(model);
    return { ...Object(copy), kind, baseRevision };
  }

  async #write(write: Write<Proposal>, proposal: Proposal, base: Proposal): Promise<void> {
    if (this.#isSaving) return;
    this.#isSaving = true;
    try {
      this.#take(await write(proposal), base);
    } finally {
      this.#isSaving = false;
    }
  }

  #take(next: Proposal, base: unknown): void {
    const [kept, { stored, store }] = [rebase(base, this.value, next) as Proposal, this.#owner()];
    this.#taken = { over: stored, value: next };
    store(next);
    this.edit(kept);
  }
}
