// What came of a run or an undo: its tally, and the sentences that the model is told.

import type { Entry, Mark, Summary, Tally } from "./ledger.ts";

export const FEW = 3;

const VERBS = { create: "Added", update: "Changed", remove: "Removed" };
const NOTES: [Mark["state"], string][] = [
  ["begun", "in doubt, as it broke off while saving"],
  ["failed", "that failed"],
  ["changed", "skipped, as changed since the card was shown"],
  ["edited", "left alone, as edited since"],
  ["gone", "no longer there"],
  ["unknown", "not taken back, as the id is not known"],
  ["renumbered", "back under a new id"],
];

/** It was written, or may have been. */
export const isWritten = ({ run }: Entry): boolean => run.state === "done" || run.state === "begun";

export const isUndone = ({ undo }: Entry): boolean => undo?.state === "done" || undo?.state === "renumbered";

export function tallyOf(entries: Entry[], side: "run" | "undo", total: number): Tally {
  const marks = entries.flatMap(({ label, [side]: mark }) => (mark ? [{ ...mark, label }] : []));
  return {
    total,
    done: marks.filter(({ state }) => state === "done" || state === "renumbered").length,
    unstarted: total - marks.length,
    notes: marks.filter(({ state }) => state !== "done"),
  };
}

/** The first few of `count`, each in quotes since it is the app's text. */
export function few(items: [name: string, reason?: string][], count: number = items.length): string {
  const quoted = items
    .slice(0, FEW)
    .map(([name, reason]) => JSON.stringify(name) + (reason ? ` (${JSON.stringify(reason)})` : ""));
  return [...quoted, ...(count > quoted.length ? [`and ${count - quoted.length} more`] : [])].join(", ");
}

/** The counts come first, since later turns are shown only the start of it. */
function toldOf(opening: string, { notes, ending, fault, unstarted }: Tally, unticked = 0): string {
  const kinds = NOTES.flatMap(([wanted, words]) => {
    const found = notes.filter(({ state }) => state === wanted);
    return found.length > 0 ? { words, found } : [];
  });
  const counts = [
    opening,
    ending && unstarted > 0 ? `${ending}, with ${unstarted} not started` : [],
    kinds.map(({ words, found }) => `${found.length} ${words}`),
    unticked > 0 ? `${unticked} more not ticked on the card, and so left alone` : [],
  ];
  const named = kinds.map(
    ({ words, found }) =>
      `Those ${words.split(",")[0]}: ${few(found.map(({ label, reason }) => [label.told, reason?.told]))}.`,
  );
  return [`${counts.flat().join("; ")}.`, fault ? `The cause: ${JSON.stringify(fault.told)}.` : [], named]
    .flat()
    .join(" ");
}

/** The call's result. */
export function resultOf({ kind, collection, run, names, unticked, leftOut }: Summary): object {
  const written = few(
    names.map((name) => [name]),
    run.done,
  );
  const told = [
    toldOf(`${VERBS[kind]} ${run.done} of ${run.total} in ${collection}`, run, unticked),
    written && `${VERBS[kind]}: ${written}.`,
    leftOut,
  ]
    .filter(Boolean)
    .join(" ");
  return run.done > 0 || run.notes.some(({ state }) => state === "begun")
    ? { done: true, told }
    : { error: told };
}

export function toldOfUndo({ collection }: Summary, undo: Tally): string {
  return toldOf(`Took back ${undo.done} of ${undo.total} in ${collection}`, undo);
}
