// A proposal under edits and revisions that overlap.

import { expect, test } from "vitest";
import { LentProposal } from "../client-js/src/lending/proposal.ts";
import { seeded } from "./e2e/support/random.ts";

function page(write?: (proposal: any) => Promise<any>) {
  const owner: any = { kind: "plan", stored: { baseRevision: 1, a: 0, b: 0, c: 0 }, write };
  owner.store = (stored: object) => Object.assign(owner, { stored });
  const lent = new LentProposal<any>(
    () => owner,
    () => {},
  );
  return { owner, lent, shown: () => lent.lent().meta?.proposal as any };
}
const revised = (base: any, change: object) => ({
  base,
  proposal: { ...base, ...change, baseRevision: base.baseRevision + 1 },
});

test("the page ends as the person left it, on top of the revisions", () => {
  for (let seed = 0; seed < 500; seed++) {
    const [random, { lent, shown }] = [seeded(seed), page()];
    const expected = { a: 0, b: 0, c: 0 };
    const underWay: ReturnType<typeof revised>[] = [];
    for (let move = 1; move <= 12 || underWay.length > 0; move++) {
      const what = move > 12 ? 2 : random(3);
      if (what === 0) {
        const change = { [random(2) ? "a" : "b"]: random(3) };
        lent.edit({ ...lent.value, ...change });
        Object.assign(expected, change);
      }
      // A revision that is asked for during another builds on that one, and not on the page.
      if (what === 1) underWay.push(revised(underWay.at(-1)?.proposal ?? shown(), { c: move }));
      const done = what === 2 && underWay.shift();
      if (done) lent.lent().revised?.(done);
      if (done) expected.c = done.proposal.c;
      expect(lent.value, `seed ${seed}`).toMatchObject(expected);
    }
  }
});

test("a revision with no edit beside it leaves nothing unsaved, and an older one or another's is passed over", () => {
  const { lent, shown, owner } = page();
  owner.stored.id = 7;
  const first = revised(shown(), { c: 1 });
  const second = revised(first.proposal, { c: 2 });
  const another = revised({ ...second.proposal, id: 8 }, { c: 3 });
  for (const revision of [first, second, first, second, another]) lent.lent().revised?.(revision);
  expect([lent.value, lent.isEdited]).toEqual([second.proposal, false]);
});

test("undo writes back what one revision changed, and keeps later revisions and unsaved edits", async () => {
  const { lent, shown, owner } = page(async (proposal) => ({
    ...proposal,
    baseRevision: proposal.baseRevision + 1,
  }));
  const first = revised(shown(), { a: 1 });
  for (const revision of [first, revised(first.proposal, { b: 2 })]) lent.lent().revised?.(revision);
  lent.edit({ ...lent.value, c: 3 });
  const undo = () => lent.lent().undoOf?.("revise-proposal", { before: first.base, after: first.proposal });
  await undo()?.();
  expect([owner.stored, lent.value, undo()]).toMatchObject([
    { baseRevision: 4, a: 0, b: 2, c: 0 },
    { a: 0, b: 2, c: 3 },
    undefined,
  ]);
});
