import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, chromium } from "playwright-core";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];

// Each of these starts a renderer for every new profile, though a headless test never uses it.
const UNUSED = [
  "WebUIOmniboxPopup",
  "WebUIOmniboxAimPopup",
  "WebUIOmniboxFullPopup",
  "InitialWebUI",
  "SpareRendererForSitePerProcess",
];

/** A name for loopback that is no secure context. */
export const INTRANET = "intranet.test";

export function launchChromium(): Promise<Browser> {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const onPath = NAMES.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  const executablePath = process.env.CHROMIUM || onPath;
  if (!executablePath)
    throw new Error("Chromium was not found. Put it on PATH, or set CHROMIUM to its path.");
  return chromium.launch({
    executablePath,
    args: [
      "--disable-gpu",
      "--enable-features=WebMCP",
      `--disable-features=${UNUSED}`,
      `--host-resolver-rules=MAP ${INTRANET} 127.0.0.1`,
    ],
  });
}
