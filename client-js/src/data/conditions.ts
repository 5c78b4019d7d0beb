// Reads a call's `where`, in the forms that models write it, into a selection whose fields and values are real.

import { isRecord } from "../base/json.ts";
import type { Field } from "./field.ts";
import { lengthIn } from "./lengths.ts";
import { ambiguous, fieldsHolding, fieldsLike, isProse, valuesIn, valuesLike } from "./names.ts";
import { amountIn } from "./numbers.ts";
import type { Context, Reached, Scope } from "./scope.ts";
import type { Table } from "./table.ts";
import { compact, fold, isAlike, QueryError, quoted } from "./text.ts";
import type { Cell, Filter, Operator, Selection } from "./types.ts";
import { whenOf } from "./when.ts";

const MOST_CONDITIONS = 30;
const MOST_VALUES = 500;
const TEXT_CHARS = 500;

/** How a relation that is given as a key is written before a value. */
const RELATIONS: [RegExp, string][] = [
  [/^(=|==|:|eq|equals?|is|in|on|value|any_?of|one_?of)$/, ""],
  [/^(!=|<>|ne|neq|not|nin|not[_ ]?(in|equals?)|is[_ ]?not)$/, "not "],
  [/^(>|gt|after|above|over|greater[_ ]?than)$/, "> "],
  [/^(>=|gte|ge|since|from|min|start|at[_ ]?least)$/, ">= "],
  [/^(<|lt|before|below|under|less[_ ]?than)$/, "< "],
  [/^(<=|lte|le|until|to|max|end|at[_ ]?most)$/, "<= "],
  [/^(contains|i?like|includes|has|search)$/, "contains "],
  [/^between$/, "between "],
];
const COMPARED = /^(\p{L}[\p{L}\w.]*)\s*(?::\s*)?(==?|!=|<>|>=|<=|>|<|:)\s*(["']?)(.+)\3$/u;
/** Between two comparisons. */
const AND = / AND |(?: and | && |, ?)(?=\p{L}[\p{L}\w.]*\s*[=!<>:])/u;
const NEGATION = /^(?:!=|<>|!|is not\b|not in\b|not\b|except\b)\s*/i;
const CONTAINING = /^(?:contains?|containing|like|includes?)\s+|^[%*](?=.)/i;
const EMPTY = /^(?:is )?(empty|null|none|blank|missing|unset|never)$/i;
const EXTREME =
  /^(?:the )?(?:(highest|largest|biggest|greatest|most|max|maximum|top)|lowest|smallest|least|min|minimum|bottom)(?: (\d{1,4}))?$/i;
const COMPARISON =
  /^(>=|<=|>|<|over|above|more than|greater than|under|below|less than|at least|at most)\s*(.+)$/i;
const RANGE = /^(?:between |from )?(\S+?)(?: and | to |\s?\.\.\s?|(?<=\d)-(?![a-z]))(\S+)$/i;
const COMPARATORS: Record<string, Operator> = {
  over: ">",
  above: ">",
  "more than": ">",
  "greater than": ">",
  under: "<",
  below: "<",
  "less than": "<",
  "at least": ">=",
  "at most": "<=",
};

const isPlain = (value: unknown): value is Cell => value === null || typeof value !== "object";

/** Conditions that were written as a text: `stage = 'Won' AND size > 5`, or just a value or a date. */
function pairsIn(where: string, table: Table): [string, unknown][] {
  const pairs = where.split(AND).map((piece) => COMPARED.exec(piece.trim()));
  // A colon may also stand in a value.
  const isPair = (pair: RegExpExecArray | null): boolean =>
    !!pair && !/ OR /.test(pair[0]) && (pair[2] !== ":" || fieldsLike(table, pair[1] ?? "").length > 0);
  if (pairs.every(isPair)) return pairs.map((pair) => [pair?.[1] ?? "", { [pair?.[2] ?? ""]: pair?.[4] }]);
  const [field, other] = fieldsHolding(table, where);
  if (field && !other) return [[field.name, where]];
  if (!/[=;]/.test(where) && fieldsLike(table, "date").length === 1) return [["date", where]];
  throw new QueryError(`"where" must be an object, with a field's name for each key.`);
}

/** `{ field, operator, value }` is the same as `{ [field]: { [operator]: value } }`. */
function pairsOf(where: unknown, table: Table, depth = 0): [string, unknown][] {
  if (where == null || /^(all|\*|)$/i.test(typeof where === "string" ? where.trim() : "no")) return [];
  if (Array.isArray(where) && depth < 3) return where.flatMap((one) => pairsOf(one, table, depth + 1));
  if (typeof where === "string" && where.length <= TEXT_CHARS) return pairsIn(where, table);
  if (!isRecord(where)) throw new QueryError(`"where" must be an object, with a field's name for each key.`);
  if (typeof where.field === "string" && !table.fields.has("field"))
    return [[where.field, { [String(where.operator ?? where.op ?? "=")]: where.value ?? null }]];
  return Object.entries(where).flatMap(([key, value]): [string, unknown][] => {
    if (!/^\$?(and|or)$/i.test(key) || table.fields.has(key)) return [[key, value]];
    const inner = pairsOf(value, table, depth + 1);
    if (/and/i.test(key) || inner.length === 0) return inner;
    if (inner.some(([name, one]) => name !== inner[0]?.[0] || !isPlain(one)))
      throw new QueryError(`"or" works only among values of one field. Make a call for each case.`);
    return [[inner[0]?.[0] ?? "", inner.map(([, one]) => one)]];
  });
}

/** Each expression must hold. One that is a list holds if any of its values does. */
function expressionsOf(value: unknown, name: string): [prefix: string, values: Cell[]][] {
  const entries: [string, unknown][] = isRecord(value) ? Object.entries(value) : [["=", value]];
  return entries.map(([key, inner]) => {
    const prefix = RELATIONS.find(([words]) => words.test(key.toLowerCase().replace(/^\$/, "")))?.[1];
    const values = [inner].flat();
    if (
      prefix === undefined ||
      !values.every(isPlain) ||
      values.length > MOST_VALUES ||
      values.length === 0 ||
      values.some((one) => String(one).length > TEXT_CHARS)
    )
      throw new QueryError(
        `The condition on ${quoted(name)} cannot be read. Write a value, a list of values, or a text such as "> 5" or "not …".`,
      );
    return prefix === "between " ? ["", [`between ${values.join(" and ")}`]] : [prefix, values];
  });
}

export function numberIn(field: Field, given: Cell): number {
  const length = lengthIn(field, String(given));
  if (length !== undefined) return length;
  const [, digits = "", scale = ""] = /^(.*?)\s?([km]?)$/i.exec(String(given).trim()) ?? [];
  const value = amountIn(digits, ".")?.value;
  if (value === undefined)
    throw new QueryError(`${quoted(field.name)} takes a number, and ${quoted(given)} is not one.`);
  return scale ? Number(`${value}e${/k/i.test(scale) ? 3 : 6}`) : value;
}

export function booleanIn(field: Field, given: Cell): boolean {
  if (/^(true|yes|y|1|false|no|n|0)$/i.test(String(given).trim()))
    return /^[ty1]/i.test(String(given).trim());
  throw new QueryError(`${quoted(field.name)} takes true or false, and ${quoted(given)} is neither.`);
}

function numeric(field: Field, text: string): Selection {
  const filter = (operator: Operator, given = ""): Filter => ({
    field: field.name,
    operator,
    value: numberIn(field, given),
  });
  const [extreme, isHighest, count = 1] = EXTREME.exec(text) ?? [];
  if (extreme)
    return {
      filters: [],
      sort: { field: field.name, direction: isHighest ? "desc" : "asc" },
      limit: Number(count),
    };
  const [, relation, bound] = COMPARISON.exec(text) ?? [];
  if (relation && / and /i.test(text))
    return { filters: text.split(/ and /i).flatMap((one) => numeric(field, one).filters) };
  if (relation)
    return { filters: [filter(COMPARATORS[relation.toLowerCase()] ?? (relation as Operator), bound)] };
  const [, least, most] = RANGE.exec(text) ?? [];
  if (least) return { filters: [filter(">=", least), filter("<=", most)] };
  const values = text
    .replace(NEGATION, "")
    .replace(/^=+\s*/, "")
    .split(/ or |, /i);
  return {
    filters: [
      {
        field: field.name,
        operator: NEGATION.test(text) ? "notIn" : "in",
        value: values.map((one) => numberIn(field, one)),
      },
    ],
  };
}

/** The id of the one record that `given` names, in the table that a field refers to. */
export async function idIn(table: Table, field: Field, given: Cell): Promise<Cell | undefined> {
  const target = (await table.join(field))?.table;
  const key = target?.key;
  if (!target || !key) return undefined;
  const own = target.rows.find((row) => String(key.raw(row)) === String(given));
  if (own) return key.raw(own) as Cell;
  const names = target.named();
  const values = valuesLike(names.table, names.field, String(given));
  const rows = names.table.rows.filter((row) =>
    values.some((value) => fold(value) === fold(String(row.name))),
  );
  if (rows.length > 1)
    throw ambiguous(
      field,
      String(given),
      rows.map((row) => `${row.name} (${row.id})`),
    );
  if (!rows[0])
    throw new QueryError(
      `Nothing in ${quoted(target.source.name)} is called ${quoted(given)}.${valuesIn(names.table, names.field)}`,
    );
  return rows[0].id as Cell;
}

/** Values that the field has, for what is given. Nothing if it has none like it. */
function known({ table, own }: Reached, given: string, context: Context): string[] {
  // An address that was given is not a guess at another.
  const isTyped = given.includes("@") && context.isGiven(given);
  const values = valuesLike(table, own, given, own.isId).filter(
    (value) => !isTyped || fold(value) === fold(given),
  );
  if (values.length > 1) throw ambiguous(own, given, values);
  const parts = given.split(/\s*(?:,| or |\|)\s*/i).filter(Boolean);
  if (values.length > 0 || parts.length < 2) return values;
  const each = parts.map((part) => known({ table, own, field: own }, part, context));
  return each.every((found) => found.length > 0) ? each.flat() : [];
}

function missing({ table, own }: Reached, given: string): QueryError {
  const [elsewhere] = fieldsHolding(table, given).filter((field) => field !== own);
  const hint = elsewhere ? ` That is a value of ${quoted(elsewhere.name)}.` : valuesIn(table, own);
  const among = table.source.part ? ` among the ${table.rows.length} that could be read` : "";
  return new QueryError(
    `There are no ${quoted(table.source.name)} whose ${quoted(own.name)} is ${quoted(given)}${among}.${hint}`,
  );
}

async function textual(reached: Reached, prefix: string, given: string[], context: Context): Promise<Filter> {
  const { field, own, table } = reached;
  const isValue = (text: string): boolean => valuesLike(table, own, text, true).length > 0;
  const strip = (opening: RegExp, texts: string[]): string[] | undefined =>
    texts.every((text) => opening.test(text) && !isValue(text))
      ? texts.map((text) => text.replace(opening, "").replace(/^["'(]+|["')%*]+$/g, ""))
      : undefined;
  if (/^[<>]/.test(prefix) || given.some((text) => /^[<>]/.test(text) && !isValue(text)))
    throw new QueryError(
      `${quoted(field.name)} holds text, which cannot be compared with < or >.${valuesIn(table, own)}`,
    );
  const negated = prefix === "not " ? given : strip(NEGATION, given);
  const parts =
    prefix === "contains "
      ? given.map((text) => text.replace(/^%|%$/g, ""))
      : strip(CONTAINING, negated ?? given);
  const texts = parts ?? negated ?? given;
  const filter = (operator: Operator, opposite: Operator, value?: Cell[]): Filter => ({
    field: field.name,
    operator: negated ? opposite : operator,
    value,
  });
  if (!parts && texts.every((text) => !text || (EMPTY.test(text) && !isValue(text))))
    return filter("empty", "notEmpty");
  if (parts || (isProse(own) && !texts.every(isValue))) return filter("contains", "notContains", texts);
  const values: Cell[] = [];
  for (const text of texts) {
    const id = await idIn(table, own, text);
    const found = id === undefined ? known(reached, text, context) : [id];
    if (found.length === 0 && !table.source.isSample && texts.length === 1) throw missing(reached, text);
    values.push(...(found.length > 0 ? found : [text]));
  }
  return filter("in", "notIn", values);
}

async function conditionOf(
  reached: Reached,
  prefix: string,
  values: Cell[],
  context: Context,
): Promise<Selection> {
  const { field } = reached;
  const texts = values.map((value) => String(value ?? "").trim());
  const isReference = !!reached.table.source.refers?.(reached.own.name);
  if (field.type === "text" || field.type === "list" || isReference)
    return { filters: [await textual(reached, prefix, texts, context)] };
  const [text = ""] = texts.map((one) => prefix + one);
  const bare = text.replace(NEGATION, "");
  if (!bare || EMPTY.test(bare))
    return { filters: [{ field: field.name, operator: bare === text ? "empty" : "notEmpty" }] };
  if (field.type === "boolean") {
    // A record that has no value is not marked either.
    const isTrue = booleanIn(field, bare) === (bare === text);
    return { filters: [{ field: field.name, operator: isTrue ? "in" : "notIn", value: [true] }] };
  }
  const read = (one: string): Selection =>
    field.isDate ? whenOf(field, one, context.now) : numeric(field, one);
  const each = texts.map((one) => read(prefix + one));
  const filters = each.flatMap((one) => one.filters);
  const isChoice =
    each.length > 1 &&
    filters.length === each.length &&
    filters.every((one) => one.operator === "in" && !one.part);
  if (isChoice)
    return {
      filters: [{ field: field.name, operator: "in", value: filters.flatMap(({ value = [] }) => value) }],
    };
  if (each.filter((one) => one.filters.length > 1).length > 1)
    throw new QueryError(
      `Give ${quoted(field.name)} one period at a time, such as "from 2031-03-01 to 2031-04-30".`,
    );
  return { ...each.find(({ sort }) => sort), filters };
}

export async function selectionOf(scope: Scope, where: unknown): Promise<Selection> {
  const pairs = pairsOf(where, scope.table);
  if (pairs.length > MOST_CONDITIONS)
    throw new QueryError(`A call may have at most ${MOST_CONDITIONS} conditions.`);
  const selection: Selection = { filters: [] };
  for (const [name, value] of pairs) {
    if (/^(search|q|any)$/i.test(name) && !scope.table.fields.has(name)) {
      selection.search = [value].flat().join(" ").slice(0, TEXT_CHARS);
      continue;
    }
    // `{ company: { name } }` is `{ "company.name" }`.
    const isNested =
      isRecord(value) &&
      !Object.keys(value).some((key) =>
        RELATIONS.some(([words]) => words.test(key.toLowerCase().replace(/^\$/, ""))),
      );
    const inner: [string, unknown][] =
      isNested && !scope.table.fields.get(name)?.isDate
        ? Object.entries(value).map(([key, one]) => [`${name}.${key}`, one])
        : [[name, value]];
    for (const [path, given] of inner) {
      const reached = await scope.reach(path, given).catch((error) => {
        // Copied from an example, it only says what the records are.
        if (path !== "KIND" || !isAlike(compact(String(given)), compact(scope.table.source.name)))
          throw error;
      });
      if (!reached) continue;
      for (const [prefix, values] of expressionsOf(given, path)) {
        const { filters, sort, limit } = await conditionOf(reached, prefix, values, scope.context);
        if (sort && selection.sort)
          throw new QueryError("Only one field can be first, last, highest or lowest.");
        Object.assign(selection, sort && { sort, limit }).filters.push(...filters);
      }
    }
  }
  return selection;
}
