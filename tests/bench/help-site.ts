// GNOME Help, from Debian's gnome-user-docs, served as HTML pages with an llms.txt. It is kept in the user's cache.

import { execFileSync } from "node:child_process";
import { existsSync, globSync, mkdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { basename, join } from "node:path";

const { LENDHAND_CACHE, XDG_CACHE_HOME = join(homedir(), ".cache") } = process.env;
const FOLDER = join(LENDHAND_CACHE ?? join(XDG_CACHE_HOME, "lendhand"), "gnome-user-docs");

/** Mallard's blocks as HTML's. Its other elements are inline, as unknown ones are in HTML. */
const TAGS: Record<string, string> = {
  title: "h2",
  steps: "ol",
  list: "ul",
  terms: "ul",
  item: "li",
  note: "div",
};

function fetchPackage(): void {
  const part = `${FOLDER}.part`;
  rmSync(part, { recursive: true, force: true });
  mkdirSync(part, { recursive: true });
  console.error(`==> Fetching gnome-user-docs into ${FOLDER} (once)`);
  try {
    execFileSync("apt-get", ["download", "gnome-user-docs"], { cwd: part, stdio: "pipe" });
    execFileSync("dpkg-deb", ["-x", ...globSync("*.deb", { cwd: part }), "."], { cwd: part });
  } catch (cause) {
    throw new Error("The help benchmark needs apt-get, with its lists up to date, and dpkg-deb.", { cause });
  }
  renameSync(part, FOLDER);
}

/** By path. `language` is one of the package's folders. */
export function helpFiles(language = "C"): { version: string; files: Map<string, string> } {
  if (!existsSync(FOLDER)) fetchPackage();
  const [files, links] = [new Map<string, string>(), [] as string[]];
  for (const file of globSync(join(FOLDER, "usr/share/help", language, "*/*.page")).sort()) {
    const source = readFileSync(file, "utf8");
    const body = source.replace(/<\?xml.*?>|<(info|comment)\b.*?<\/\1>/gs, "").replace(/<[^<>]*\/>/g, "");
    const inside = (tag: string, text: string) =>
      (new RegExp(`<${tag}\\b.*?>(.*?)</${tag}>`, "s").exec(text)?.[1] ?? "")
        .replace(/<.*?>/gs, "")
        .replace(/\s+/g, " ")
        .trim();
    const html = body
      .replace(/<title\b.*?<\/title>/s, "")
      .replace(/<(\/?)(\w+)/g, (_, slash, name) => `<${slash}${TAGS[name] ?? name}`);
    const [title, path] = [
      inside("title", body),
      `${basename(join(file, ".."))}/${basename(file, ".page")}.html`,
    ];
    files.set(`/${path}`, `<!doctype html><title>${title}</title><main><h1>${title}</h1>${html}</main>`);
    links.push(`- [${title}](${path}): ${inside("desc", source)}`);
  }
  files.set("/llms.txt", `# GNOME Help\n\n## Pages\n\n${links.join("\n")}\n`);
  return { version: globSync("*.deb", { cwd: FOLDER })[0]?.split("_")[1] ?? "", files };
}
