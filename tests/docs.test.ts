import { spawnSync } from "node:child_process";
import { existsSync, globSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "./e2e/support/stage.ts";

const pages = globSync(["*.md", "docs/*.md", "client-js/README.md"], { cwd: ROOT }).map((path) => ({
  path,
  text: readFileSync(join(ROOT, path), "utf8"),
}));

/** A program that follows the manual of this commit must keep working. */
const RELEASE = "7ee8b21";
const git = (...args: string[]) => spawnSync("git", args, { cwd: ROOT, encoding: "utf8" }).stdout;
const released = git("ls-tree", "-r", "--name-only", RELEASE, "README.md", "docs")
  .split("\n")
  .filter((path) => path.endsWith(".md"))
  .map((path) => ({ path, text: git("show", `${RELEASE}:${path}`) }));

test.for([
  ["manual", pages],
  ["released manual", released],
] as const)("each TypeScript snippet of the %s compiles on its own", ([name, pages], { skip }) => {
  skip(pages.length === 0, "This clone does not have the release's commit.");
  const folder = join(ROOT, "test-results", name.replace(" ", "-"));
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  const snippets = pages.flatMap(({ path, text }, page) =>
    [...text.matchAll(/^```tsx?\n(.*?)^```/gms)].map(([, code], index) => [
      `${basename(path)}-${page}-${index}.tsx`,
      code,
    ]),
  );
  for (const [name, code] of snippets) writeFileSync(join(folder, `${name}`), `${code}\nexport {};\n`);
  writeFileSync(
    join(folder, "tsconfig.json"),
    JSON.stringify({ extends: "../../tsconfig.json", include: ["."] }),
  );
  const { status, stdout } = spawnSync(join(ROOT, "node_modules/.bin/tsc"), ["-p", folder], {
    encoding: "utf8",
  });
  expect({ status, stdout, any: snippets.length > 0 }).toEqual({ status: 0, stdout: "", any: true });
});

test("each relative link leads to a file, and to a heading in it", () => {
  const anchorsOf = (file: string) =>
    [...readFileSync(file, "utf8").matchAll(/^#+ (.*)/gm)].map(
      ([, heading]) =>
        `#${heading
          ?.toLowerCase()
          .replace(/[^\w -]/g, "")
          .replaceAll(" ", "-")}`,
    );
  const dead = pages.flatMap(({ path, text }) =>
    [...text.matchAll(/]\(([^)#:]*)(#[^)]*)?\)/g)].flatMap(([link, target, anchor]) => {
      const file = join(ROOT, target ? join(dirname(path), target) : path);
      return existsSync(file) && (!anchor || anchorsOf(file).includes(anchor)) ? [] : `${path}: ${link}`;
    }),
  );
  expect(dead).toEqual([]);
});
