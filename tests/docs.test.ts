import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { marked } from "marked";
import { expect, test } from "vitest";
import { ROOT } from "./e2e/support/stage.ts";

const git = (...args: string[]) => spawnSync("git", args, { cwd: ROOT, encoding: "utf8" }).stdout;
const read = (path: string) => ({ path, text: readFileSync(join(ROOT, path), "utf8") });

// An empty index lists every file that is not ignored, whether or not the checkout has a .git.
const EMPTY = join(ROOT, "test-results/empty.git");
git("init", "--bare", EMPTY);
const files = git(`--git-dir=${EMPTY}`, "--work-tree=.", "ls-files", "-zo", "--exclude-standard")
  .split("\0")
  .filter((path) => statSync(join(ROOT, path), { throwIfNoEntry: false })?.isFile());
const pages = files.filter((path) => path.endsWith(".md")).map(read);

/** A program that follows the manual of this commit must keep working. */
const RELEASE = "7ee8b21";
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

/** The links of a Markdown text, and its headings' anchors as GitHub makes them. Code has neither. */
function outline(text: string) {
  const [links, anchors]: [string[], string[]] = [[], []];
  marked.walkTokens(marked.lexer(text), (token) => {
    if (token.type === "link" || token.type === "image") links.push(token.href);
    if (token.type !== "heading") return;
    const slug = token.text
      .toLowerCase()
      .replace(/[^\p{L}\p{N}_ -]/gu, "")
      .replaceAll(" ", "-");
    let anchor = slug;
    for (let count = 1; anchors.includes(anchor); count++) anchor = `${slug}-${count}`;
    anchors.push(anchor);
  });
  return { links: links.filter((link) => !URL.canParse(link)), anchors };
}

/** Whether a link that is written in the file `from` has nothing at its end. */
function isDead(from: string, link: string) {
  const [target, anchor] = decodeURI(link).split("#");
  const path = target ? join(dirname(from), target) : from;
  if (!existsSync(join(ROOT, path))) return true;
  return !!anchor && !outline(read(path).text).anchors.includes(anchor);
}

test("a missing file or heading makes a link dead", () => {
  const text =
    "# A `b`\n# A b\n[x](a.md#b) ![y][z] `[c](c.md)` <https://a.test>\n\n[z]: z.png\n```\n# d\n```";
  expect(outline(text)).toEqual({ links: ["a.md#b", "z.png"], anchors: ["a-b", "a-b-1"] });
  const links = ["#limits", "../README.md#licence", "#logs", "configuration.md#logs", "none.md"];
  expect(links.filter((link) => isDead("docs/limits.md", link))).toEqual(links.slice(2));
});

test("each relative link in a Markdown file leads to a file, and to a heading in it", () => {
  const dead = pages.flatMap(({ path, text }) =>
    outline(text).links.flatMap((link) => (isDead(path, link) ? `${path}: ${link}` : [])),
  );
  expect(dead).toEqual([]);
});

test("each page of the manual that code, a message or a text names is there", () => {
  // A slash before it makes it another site's, or a test's own.
  const named = files
    .map(read)
    .flatMap(({ path, text }) =>
      [...text.matchAll(/(?<![\w/])docs\/[\w/-]+\.md(#[\w-]+)?/g)].map(([link]) => ({ path, link })),
    );
  expect(named.map(({ path }) => path)).toContain("durable/package/cli/init.ts");
  expect(named.filter(({ link }) => isDead("README.md", link))).toEqual([]);
});

test("the README lists every page of the manual", () => {
  const { links } = outline(read("README.md").text);
  expect(
    pages.map(({ path }) => path).filter((path) => path.startsWith("docs/") && !links.includes(path)),
  ).toEqual([]);
});
