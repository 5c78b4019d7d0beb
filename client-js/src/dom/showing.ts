// What the model is shown of a reading, as queries like any others.

import type { View } from "../base/wire.ts";
import { moreItems } from "../screen/copier.ts";
import type { ActiveQuery } from "../screen/merge.ts";
import { textIn, within } from "./boxes.ts";
import type { Declared } from "./declared.ts";
import type { Found } from "./handles.ts";
import { isHarmless } from "./kinds.ts";
import { nameOf, shortened } from "./naming.ts";
import type { Line } from "./outline.ts";
import { byTable, extentOf } from "./paging.ts";
import type { WholeReading } from "./reading.ts";
import { recordsOf, type Table } from "./tables.ts";
import { isTickable } from "./values.ts";

/** Of the links, and of the buttons: so many that are in rows, and so many that are not. */
const LISTED = 60;
/** No screen has room for more rows, or lines, than this. */
const OFFERED = 600;
const ADDRESSES = 2_000;
/** A screen cuts any longer text. */
const PIECE = /\S.{0,379}(?=\s|$)|\S.{0,379}/gu;
const OWN_KEYS = ["page", "text", "links", "buttons", "disabled"];

export interface Showing {
  queries: ActiveQuery[];
  /** With all their rows. */
  tables(): ActiveQuery[];
  addresses: NonNullable<View["addresses"]>;
  /** The links and buttons that can be used. */
  controls: Found[];
}

/** The fields that are pressed, and not filled in: a tick box in a row, and one that only opens a picker. */
export function isPressable({ kind, element, row, name }: Found): boolean {
  return kind !== "field" || (!!row && isTickable(element)) || (!!name && element.matches("input[readonly]"));
}

function noted<Item>(items: Item[], count: number): (Item | string)[] {
  return items.length < count ? [...items, moreItems(count - items.length)] : items;
}

function textOf(lines: Line[]): unknown[] {
  const text = lines
    .slice(0, OFFERED)
    .flatMap(({ term, text }): unknown[] => (term ? [{ [term]: text }] : (text.match(PIECE) ?? [])));
  return noted(text, text.length + lines.length - OFFERED);
}

function titleOf({ box }: Table, lines: Line[]): string {
  const [caption] = within(box, ({ element }) => element.localName === "caption");
  const isLabelled = box.element.matches("[aria-label], [aria-labelledby]");
  const heading = lines.findLast((line) => line.box.role === "heading" && line.box.start < box.start);
  return shortened(
    (caption ? textIn(caption) : isLabelled ? nameOf(box.element) : heading && textIn(heading.box)) ||
      "table",
  );
}

function tablesOf(
  { tables, lines, controls }: WholeReading,
  declared: Declared,
): ((most?: number) => ActiveQuery)[] {
  const [linesBy, controlsBy] = [
    byTable(lines, tables),
    byTable(
      controls.filter(({ isTabled }) => !isTabled),
      tables,
    ),
  ];
  const headings = lines.filter(({ box }) => box.role === "heading");
  const counts = new Map(OWN_KEYS.map((key) => [key, 1]));
  return tables
    .filter((table) => !declared.holds(table))
    .map((table) => {
      const title = titleOf(table, headings);
      const extent = extentOf(table, linesBy.get(table) ?? [], controlsBy.get(table) ?? []);
      const count = (counts.get(title) ?? 0) + 1;
      counts.set(title, count);
      return (most) => {
        const rows = noted(recordsOf(table, most), table.rows.length);
        return {
          key: count > 1 ? `${title} ${count}` : title,
          data: extent.total || extent.hasMore ? { rows, ...extent } : rows,
        };
      };
    });
}

/** The first few that are in rows, and the first few that are in none. */
function listed<Item>(controls: Found[], itemOf: (control: Found) => Item): (Item | string)[] {
  const counts = { own: 0, inRows: 0 };
  const items = controls.filter(({ row }) => ++counts[row ? "inRows" : "own"] <= LISTED).map(itemOf);
  return noted(items, controls.length);
}

const unique = (controls: Found[]): Found[] =>
  [...Map.groupBy(controls, ({ handle }) => handle).values()].map(([first]) => first as Found);

/** In an app that routes by the hash, the model may give a route with or without what stands before it. */
function addressesOf(links: Found[]): Showing["addresses"] {
  return links
    .slice(0, ADDRESSES)
    .flatMap(({ path = "", handle }) => [
      { path, title: handle },
      ...spellingsOf(path).map((path) => ({ path })),
    ]);
}

export function spellingsOf(path: string): string[] {
  const hash = /#.*/.exec(path)?.[0];
  return hash ? [hash, hash.replace(/^#!?/, "")] : [];
}

export function showingOf(reading: WholeReading, declared: Declared): Showing {
  const { controls, dialog, lines } = reading;
  const own = unique(controls.filter(({ kind, path }) => kind === "link" && path !== undefined));
  const acting = new Set(own.slice(0, ADDRESSES).filter((link) => !isHarmless(link)));
  const buttons = controls.filter((control) =>
    control.kind === "link" ? acting.has(control) : isPressable(control) && !declared.does(control),
  );
  const off = new Set(buttons.filter(({ element }) => element.matches(":disabled, [aria-disabled=true]")));
  const [links, usable] = [own.filter((link) => !acting.has(link)), buttons.filter((one) => !off.has(one))];
  const tables = tablesOf(reading, declared);
  const some = (key: string, data: unknown[]): ActiveQuery[] => (data.length > 0 ? [{ key, data }] : []);
  const handle = (control: Found): string => control.handle;
  const chosen = buttons
    .filter(({ element }) => element.matches("[aria-selected=true], [aria-pressed=true]"))
    .slice(0, LISTED)
    .map(handle);
  const page = {
    title: document.title,
    dialog: dialog && (nameOf(dialog.element) || "open"),
    selected: chosen.length > 0 ? chosen : undefined,
  };
  return {
    tables: () => tables.map((table) => table()),
    addresses: addressesOf(own),
    controls: [...usable, ...links],
    queries: [
      { key: "page", data: page },
      ...some("text", textOf(lines)),
      ...tables.map((table) => table(OFFERED)),
      ...some(
        "links",
        listed(links, ({ handle, path }) => ({ link: handle, to: path })),
      ),
      ...some("buttons", listed(usable, handle)),
      ...some("disabled", listed([...off], handle)),
    ],
  };
}
