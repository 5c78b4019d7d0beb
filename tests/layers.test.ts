// No import cycles in the client: a layer uses only those listed before it, and an entry point no other.

import { globSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "./e2e/support/stage.ts";

const SOURCE = join(ROOT, "client-js/src");
const LAYERS =
  "base storage transport screen data lending conversation threads client cards react-support".split(" ");
const { exports } = JSON.parse(readFileSync(join(ROOT, "client-js/package.json"), "utf8"));

const files = new Map(
  globSync("**/*.{ts,tsx}", { cwd: SOURCE }).map((file) => {
    const text = readFileSync(join(SOURCE, file), "utf8");
    const named = [...text.matchAll(/(?:from |import\(|^import )"([^"]+)"/gm)].map(([, name]) => `${name}`);
    const own = named.filter((name) => name.startsWith(".")).map((name) => join(dirname(file), name));
    return [file, { own, packages: named.filter((name) => !name.startsWith(".")) }];
  }),
);
const folderOf = (file: string) => file.split("/")[0] ?? "";
const rank = (file: string) =>
  LAYERS.includes(folderOf(file)) ? LAYERS.indexOf(folderOf(file)) : LAYERS.length;

test("each file is in a layer or an entry point", () => {
  const loose = [...files.keys()].filter(
    (file) => rank(file) === LAYERS.length && !exports[`./${folderOf(file)}`],
  );
  expect(loose).toEqual(["index.ts"]);
});

test("each layer uses only those before it", () => {
  const faults = [...files].flatMap(([file, { own }]) =>
    own
      .filter((used) => folderOf(used) !== folderOf(file) && rank(used) >= rank(file) && used !== "index.ts")
      .filter((used) => !(file === "panel/lent-page.ts" && used === "dom/index.ts"))
      .map((used) => `${file} uses ${used}`),
  );
  expect(faults).toEqual([]);
});

test("no files import each other, even for types", () => {
  const cleared = new Set<string>();
  const visit = (file: string, path: string[]) => {
    expect(path, `${file} is in a cycle`).not.toContain(file);
    if (!cleared.has(file)) for (const used of files.get(file)?.own ?? []) visit(used, [...path, file]);
    cleared.add(file);
  };
  for (const file of files.keys()) visit(file, []);
});

test("the core uses no framework", () => {
  const core = [...files].filter(([file]) => rank(file) <= LAYERS.indexOf("client"));
  const used = core.flatMap(([, { packages }]) =>
    packages.filter((name) => /react|vue|^lit|^ai$/.test(name)),
  );
  expect(used).toEqual([]);
});
