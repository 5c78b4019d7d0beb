// An app that is nothing but WorkBench's tables, lent as collections and kept in memory.

import { createApp, createLendhand, defineCollection } from "lendhand";
import "lendhand/panel";

type Row = Record<string, string>;

const { tables, worker }: { tables: Record<string, Row[]>; worker: string } = Object(window).given;

/** What the data set's own documentation says, and its rows do not. */
const DESCRIPTIONS: Record<string, string> = {
  events: "Meetings, which lie between 9am and 6pm",
};

const collections = Object.entries(tables).map(([name, rows]) => {
  const [key = "", ...others] = Object.keys(rows[0] ?? {});
  const at = (id: string): number => rows.findIndex((row) => row[key] === id);
  let made = 0;
  return defineCollection<Row, never, string>({
    name,
    title: name,
    key,
    description: DESCRIPTIONS[name],
    list: () => ({ rows: structuredClone(rows) }),
    ...(others.length > 0 && {
      create: (values) => rows[rows.push({ ...(values as Row), [key]: `new-${++made}` }) - 1] as Row,
      update: (id, values) => Object.assign(rows[at(id)] ?? {}, values),
      remove: (id) => rows.splice(at(id), 1),
    }),
  });
});

const client = createLendhand({ url: worker, user: "me", app: createApp({ collections }) });
document.body.append(Object.assign(document.createElement("lendhand-panel"), { client, open: true }));
