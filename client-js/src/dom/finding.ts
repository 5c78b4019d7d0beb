// Finds the one control that the model means.

import type { Control } from "./lent-page.ts";

const NAMED = 12;

const plain = (text: string): string =>
  text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, " ")
    .trim();

const listed = (controls: Control[]): string =>
  controls
    .slice(0, NAMED)
    .map(({ handle }) => JSON.stringify(handle))
    .join(", ") + (controls.length > NAMED ? ` and ${controls.length - NAMED} more` : "");

/** By its handle or its name, whatever the letter case and punctuation. Throws a sentence for the model. */
export function findControl<Found extends Control>(controls: Found[], given: string): Found {
  const wanted = plain(given);
  const words = (text: string): string => plain(text).split(" ").sort().join(" ");
  const tests: ((control: Control) => boolean)[] = [
    ({ handle }) => handle === given,
    ({ name }) => name === given,
    ({ handle, name }) => !!wanted && (plain(handle) === wanted || plain(name) === wanted),
    ({ name, row = "" }) => !!wanted && words(`${name} ${row}`) === words(given),
    // Its name, and then a part of its row.
    ({ name, beside }) =>
      wanted.startsWith(`${plain(name)} `) &&
      ` ${plain(beside?.() ?? "")} `.includes(`${wanted.slice(plain(name).length)} `),
  ];
  for (const test of tests) {
    const found = controls.filter(test);
    const [first] = found;
    // Links to one address are as good as each other.
    const isOne = found.length === 1 || found.every(({ path }) => path && path === first?.path);
    if (first && isOne) return first;
    if (first) throw new Error(`Several are called "${given}". Give one of ${listed(found)}.`);
  }
  const shared = ({ handle }: Control): number =>
    plain(handle)
      .split(" ")
      .filter((word) => word && wanted.includes(word)).length;
  const scores = new Map(controls.map((control) => [control, shared(control)]));
  const nearest = controls
    .filter(({ handle }) => handle)
    .sort((a, b) => (scores.get(b) ?? 0) - (scores.get(a) ?? 0));
  throw new Error(
    `Nothing on this page is called "${given}".${nearest[0] ? ` It has ${listed(nearest)}.` : ""}`,
  );
}
