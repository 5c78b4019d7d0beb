// What a search found, in sentences for a small model. Each text of the app's is a JSON string, so none can pass for one of them.

import type { ListedRoute } from "../adapters.ts";
import type { HelpResult } from "./given.ts";

export interface Findings {
  /** Absent in an app that has no help. */
  help?: HelpResult[];
  /** Some of the help could not be searched. */
  isPartial?: boolean;
  routes: ListedRoute[];
  tools: [name: string, description: string][];
}

const ABOUT_CHARS = 300;

const quoted = (text: string, chars = text.length): string =>
  JSON.stringify(text.replace(/\s+/g, " ").trim().slice(0, chars).toWellFormed());

const section = (heading: string, lines: string[]): string[] =>
  lines.length > 0 ? [`${heading}\n- ${lines.join("\n- ")}`] : [];

export function actionTitles({ actions = [] }: ListedRoute): string[] {
  return actions.map((action) => (typeof action === "string" ? action : action.title));
}

function routeLine(route: ListedRoute): string {
  const can = actionTitles(route).join(", ");
  const about = quoted(`${route.title}. ${route.purpose}`, ABOUT_CHARS);
  return `${route.path} ${about}${can && ` Its actions: ${quoted(can, ABOUT_CHARS)}`}`;
}

function nextStep({ help, routes, tools }: Findings): string {
  if (help?.length)
    return "Tell the person the answer in two or three sentences, from this alone and with no link. If it does not answer their question, say that the help does not cover it.";
  if (tools.length > 0)
    return "If the request needs one of these, call it. Otherwise say that you found nothing.";
  if (routes.length > 0)
    return "If one of these pages is for what the person asked, navigate to it. Otherwise say that you found nothing.";
  return "Tell the person so, and do not guess.";
}

function nothing({ help, isPartial }: Findings): string {
  if (isPartial) return "The help could not be loaded just now.";
  return help ? "Nothing was found: the help does not cover this." : "Nothing was found in the app for this.";
}

/** `note` is the instruction, which is kept out of replies. */
export function told(findings: Findings): { told: string; note: string } {
  const { help = [], routes, tools } = findings;
  const passages = help.map(({ title, text }) => `${quoted(title)}: ${quoted(text)}`);
  const specs = tools.map(([name, about]) => `${name} ${quoted(about, ABOUT_CHARS)}`);
  const sections = [
    ...section("From the app's help:", passages),
    ...section("Pages of the app:", routes.map(routeLine)),
    ...section("Tools that you now have:", specs),
  ];
  return { told: sections.join("\n\n") || nothing(findings), note: nextStep(findings) };
}
