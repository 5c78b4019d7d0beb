// What the model is told beside the person's message: which records it is about, and which of their values it names.

import { combiningIn, type Figure, figureIn, IF_REQUEST, mostIn } from "../../data/cues.ts";
import { groupIn, isAmount, type Mention, numbersIn } from "../../data/mentions.ts";
import type { Table } from "../../data/table.ts";
import { isAlike, quoted, wordsOf } from "../../data/text.ts";

/** Fields that are offered as the one to rank by. */
const CHOICES = 3;

export interface Candidate {
  table: Table;
  description?: string;
  mentions: Mention[];
}

const valuesIn = (mentions: Mention[]): Mention[] => mentions.filter(({ kind }) => kind === "value");

/** Those that the message is most likely about come first. */
export function ranked<One extends Candidate>(message: string, all: One[]): (One & { score: number })[] {
  const taken = all.flatMap(({ mentions }) =>
    valuesIn(mentions).flatMap(({ words }) => (words.length > 1 ? words : [])),
  );
  const words = wordsOf(message.slice(0, 1_000)).filter((word) => !taken.includes(word));
  const scored = all.map((one) => {
    // A description mostly opens with what the records are.
    const [{ name, title }, [kind = ""]] = [one.table.source, wordsOf(one.description ?? "")];
    const names = [
      ...wordsOf(name),
      ...wordsOf(title.replace(/\(.*/, "")),
      ...(kind.length > 3 ? [kind] : []),
    ];
    const isNamed = names.some((own) => words.some((word) => isAlike(own, word)));
    return { ...one, score: valuesIn(one.mentions).length + (isNamed ? 2 : 0) };
  });
  return scored.sort((one, other) => other.score - one.score);
}

/** A pick and a date make one condition, as in "first on May 4". */
function phrasesOf(mentions: Mention[], isNamed: boolean): string[] {
  const where = ({ fields }: Mention): string =>
    isNamed ? fields.map(({ name }) => quoted(name)).join(" or ") : "the date";
  const {
    pick: [pick] = [],
    date: dates = [],
    length: lengths = [],
  } = Object.groupBy(mentions, ({ kind }) => kind);
  const joined =
    pick?.fields[0]?.isDate &&
    dates.length <= 1 &&
    [pick.value, dates[0]?.value].filter(Boolean).join(" on ");
  const times =
    pick && joined
      ? [{ ...pick, value: joined }]
      : [...dates, ...(pick && !pick.fields[0]?.isDate ? [pick] : [])];
  return [...valuesIn(mentions), ...times, ...lengths].map(
    (one) => `${JSON.stringify(one.value)} is ${where(one)}`,
  );
}

/** What `get` may be, as far as the message's words show. */
function measuresFor(message: string, figure: Figure, table: Table, isGrouped: boolean): string[] {
  const [combining, named] = [combiningIn(message), numbersIn(message, table)];
  if (figure === "figure")
    return named && (combining || isGrouped) ? [`${combining ?? "sum"} of ${named.name}`] : [];
  const most = mostIn(message) ?? "";
  if (isGrouped && wordsOf(table.source.name).some((word) => isAlike(word, most))) return ["count"];
  if (isGrouped && !named) return [];
  const fields = named ? [named] : [...table.fields.values()].filter(isAmount);
  const kind = isGrouped ? (combining ?? "sum") : figure;
  return fields.length > 0 && fields.length <= CHOICES
    ? fields.map(({ name }) => `${kind} of ${name}`)
    : [`${kind} of …`];
}

/** `likely` is from `ranked`. */
export function hintOf(message: string, likely: (Candidate & { score: number })[]): string | undefined {
  const [figure, [first]] = [figureIn(message), likely];
  const best = likely.filter(({ score, mentions }) => score === first?.score && mentions.length > 0);
  const isNamed = (best[0]?.score ?? 0) > 0 || best.length === 1;
  const found = best.slice(0, isNamed ? 2 : 1).map(({ table, mentions }) => {
    const opening = isNamed ? `In ${quoted(table.source.name)}: ` : "";
    return `${opening}${phrasesOf(mentions, isNamed).join(", ")}.`;
  });
  if (!figure || !first) return found.length > 0 ? [...found, IF_REQUEST].join(" ") : undefined;
  const group = groupIn(message, first.table, first.mentions, figure !== "figure");
  const get = measuresFor(message, figure, first.table, !!group).map((one) => JSON.stringify(one));
  const keys = [
    get.length > 0 && `"get": ${get.join(" or ")}`,
    group && `"by": ${JSON.stringify(group.name)}`,
  ];
  const how = keys.some(Boolean) ? `, with ${keys.filter(Boolean).join(", ")}` : "";
  return [`Call query for this${how}.`, ...found].join(" ");
}
