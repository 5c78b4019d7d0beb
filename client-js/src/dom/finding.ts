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
export function findControl(controls: Control[], given: string): Control {
  const wanted = plain(given);
  const words = (text: string): string => plain(text).split(" ").sort().join(" ");
  const tests: ((control: Control) => boolean)[] = [
    ({ handle }) => handle === given,
    ({ name }) => name === given,
    ({ handle, name }) => !!wanted && (plain(handle) === wanted || plain(name) === wanted),
    ({ name, row = "" }) => !!wanted && words(`${name} ${row}`) === words(given),
  ];
  for (const test of tests) {
    const [found, ...others] = controls.filter(test);
    if (found && others.length === 0) return found;
    if (found) throw new Error(`Several are called "${given}". Give one of ${listed([found, ...others])}.`);
  }
  const shared = ({ handle }: Control): number =>
    plain(handle)
      .split(" ")
      .filter((word) => word && wanted.includes(word)).length;
  const nearest = controls.toSorted((a, b) => shared(b) - shared(a));
  throw new Error(
    `Nothing on this page is called "${given}".${nearest[0] ? ` It has ${listed(nearest)}.` : ""}`,
  );
}
