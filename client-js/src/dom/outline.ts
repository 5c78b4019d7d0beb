// The page's text, a line for each block, less what its tables, fields and lists of controls say.

import { isSecretLabel, REDACTED } from "../lending/shared.ts";
import type { Redaction } from "../screen/redaction.ts";
import { type Box, isWorked, outermost, type Sight, textIn, within } from "./boxes.ts";
import { tidy } from "./seen.ts";
import { isFacts, type Table } from "./tables.ts";

/** A row or an item of a list that is no longer than this is one line. */
const SHORT_CHARS = 300;
const ONE_LINE = new Set(["row", "listitem"]);
const LABELLED = /(^|\| )([^:：|]{1,40})[:：]\s*([^|]+)/g;

export interface Line {
  box: Box;
  text: string;
  /** What the text is the value of, in a description list or a table of two columns. */
  term?: string;
}

export function isMenu({ role }: Box): boolean {
  return role === "navigation" || role === "menu" || role === "menubar";
}

/** Hides the value in a text such as "API key: …". */
export function scrubbed(text: string, redaction: Redaction): string {
  if (!/[:：]/.test(text)) return text;
  return text
    .replace(LABELLED, (whole, lead: string, label: string, value: string) =>
      redaction.hides(label.trim(), value, isSecretLabel) ? `${lead}${label}: ${REDACTED} ` : whole,
    )
    .trimEnd();
}

/** The main part of the page comes first, since what is over the budget is cut from the end. */
export function linesOf({ tops }: Sight, tables: Table[], redaction: Redaction): Line[] {
  const tabled = new Set(tables.flatMap(({ rows }) => rows.map(({ box }) => box)));
  const [main, rest]: [Line[], Line[]] = [[], []];
  let [lines, open, term] = [rest, "", ""];
  const add = (box: Box, text: string, term?: string): unknown =>
    /[\p{L}\p{N}]/u.test(text) && lines.push({ box, text: scrubbed(text, redaction), term });
  const close = (box: Box): void => {
    if (open) add(box, tidy(open));
    open = "";
  };
  const isSaidElsewhere = (box: Box, isInMenu: boolean): boolean =>
    isWorked(box) ||
    tabled.has(box) ||
    (isInMenu && box.kind === "link") ||
    (box.role === "row" &&
      within(box, ({ role }) => role === "cell" || role === "gridcell").length === 0 &&
      tables.length > 0) ||
    (box.element.localName === "label" && (box.hasControl || box.element.hasAttribute("for")));
  const addFact = (box: Box, name: string, value: Box): unknown =>
    add(box, textIn(value, isWorked), name.replace(/\s*[:：]$/, ""));

  function read(box: Box, isInMenu: boolean): void {
    const { role, element } = box;
    if (isSaidElsewhere(box, isInMenu)) {
      open += " ";
      return;
    }
    const isBlock = !box.isInline || role === "heading" || role === "term" || role === "definition";
    if (isBlock) close(box);
    const [before, first] = [lines, lines.length];
    const cells = role === "row" ? within(box, () => true) : [];
    if (role === "main") lines = main;
    if (role === "heading") add(box, `${"#".repeat(Number(element.localName[1]) || 2)} ${textIn(box)}`);
    else if (role === "term") term = textIn(box);
    else if (role === "definition" && term) addFact(box, term, box);
    else if (cells[0] && cells[1] && isFacts({ cells })) addFact(box, textIn(cells[0]), cells[1]);
    else
      for (const child of box.children) {
        if (typeof child === "string") open += child;
        else read(child, isInMenu || isMenu(box));
      }
    if (isBlock) close(box);
    if (isBlock && ONE_LINE.has(role) && lines.length > first + 1) {
      const own = lines.slice(first);
      const text = own.map((line) => line.text.replace(/^#+ /, "")).join(" | ");
      const isPair =
        own.length === 2 && redaction.hides(own[0]?.text.replace(/[:：]$/, "") ?? "", "", isSecretLabel);
      if (isPair) lines.splice(first, 2, { box, term: own[0]?.text, text: REDACTED });
      else if (text.length <= SHORT_CHARS && own.every((line) => !line.term))
        lines.splice(first, own.length, { box, text });
    }
    lines = before;
  }

  for (const top of tops) {
    read(top, false);
    close(top);
  }
  return [...main, ...rest];
}

/** What the page says of how something went: alerts, notices and errors. */
export function messagesIn({ boxes }: Sight, redaction: Redaction): string[] {
  const short = boxes.filter(
    (box) => box.isMessage && box.end - box.start < 50 && textIn(box).length <= 2 * SHORT_CHARS,
  );
  const texts = outermost(short).map((box) => scrubbed(textIn(box, isWorked), redaction));
  return [...new Set(texts)].filter(Boolean);
}
