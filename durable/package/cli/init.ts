// Writes a project around the package.

import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import manifest from "../package.json" with { type: "json" };
import { configIn, installedIn } from "./project.ts";

const PACKAGE = resolve(import.meta.dirname, "..");

const read = (...path: string[]): string =>
  existsSync(join(...path)) ? readFileSync(join(...path), "utf8") : "";

/** Where this copy came from, since a tarball that npx ran cannot be found again by its name. */
function source(): string {
  const installer = resolve(PACKAGE, "../..");
  const named: string | undefined = JSON.parse(read(installer, "package.json") || "{}").dependencies?.[
    manifest.name
  ];
  return named?.startsWith("file:")
    ? `file:${resolve(installer, named.slice(5))}`
    : (named ?? manifest.version);
}

/** Throws if a file that has to be ours is someone else's. */
function assertFree(folder: string): void {
  const taken = [
    [configIn(folder), "ThreadHub"],
    [join(folder, "worker.js"), manifest.name],
  ].find(([file, mark = ""]) => file && existsSync(file) && !read(file).includes(mark));
  if (taken)
    throw new Error(
      `${taken[0]} belongs to another Worker, so nothing was written. Name a new folder, as in \`npx lendhand-worker init assistant\`, or mount lendhand in that Worker as docs/deploying.md shows.`,
    );
}

export function init(folder: string): void {
  assertFree(folder);
  const template = (name: string): string => readFileSync(join(PACKAGE, "template", name), "utf8");
  const project = {
    private: true,
    type: "module",
    scripts: { dev: "wrangler dev", deploy: "wrangler deploy", check: "lendhand-worker check" },
    dependencies: { [manifest.name]: source() },
    devDependencies: manifest.peerDependencies,
  };
  const files: [path: string, text: string, mode?: number][] = [
    [configIn(folder) ?? join(folder, "wrangler.toml"), template("wrangler.toml")],
    [join(folder, "worker.js"), template("worker.js")],
    [join(folder, ".dev.vars"), template("dev.vars"), 0o600],
    [join(folder, ".gitignore"), template("gitignore")],
    [join(folder, "package.json"), `${JSON.stringify(project, null, 2)}\n`],
  ];
  mkdirSync(folder, { recursive: true });
  for (const [path, text, mode] of files) {
    const isThere = existsSync(path);
    if (!isThere) writeFileSync(path, text, { flag: "wx", mode });
    console.log(`${isThere ? "kept " : "wrote"} ${path}`);
  }
  const steps = [
    !read(folder, ".gitignore").includes(".dev.vars") &&
      "Add .dev.vars and .wrangler/ to .gitignore, so that your key stays out of git.",
    !installedIn(folder, `${manifest.name}/package.json`) &&
      `Run: npm install "${manifest.name}@${source()}"`,
    "In .dev.vars, name your model and its key.",
    "Run: npx lendhand-worker check",
    "Run: npx wrangler dev",
  ].filter(Boolean);
  console.log(
    `\nNext${folder === "." ? "" : `, in ${folder}`}:\n${steps.map((step, at) => `  ${at + 1}. ${step}`).join("\n")}`,
  );
}
