import { spawnSync } from "node:child_process";
import { existsSync, globSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "./e2e/support/stage.ts";

const pages = globSync(["*.md", "docs/*.md", "client-js/README.md"], { cwd: ROOT }).map((path) => ({
  path,
  text: readFileSync(join(ROOT, path), "utf8"),
}));

test("each TypeScript snippet compiles on its own", () => {
  const folder = join(ROOT, "test-results/snippets");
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

test("each relative link leads to a file", () => {
  const links = pages.flatMap(({ path, text }) =>
    [...text.matchAll(/]\(([^)#:]+)(#[^)]*)?\)/g)].map(([, target]) => join(dirname(path), `${target}`)),
  );
  expect(links.filter((link) => !existsSync(join(ROOT, link)))).toEqual([]);
});
