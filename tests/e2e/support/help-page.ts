// The panel on the app of big-app.ts, set up by `SETUP`. `search` calls the tool with no model.

import { createLendhand, lend } from "lendhand";
import "lendhand/panel";
import * as z from "zod";
import { stateOf } from "../../../client-js/src/lending/app.ts";
import { bigApp } from "../../big-app.ts";

const { url, transport, ...options } = Object(globalThis).SETUP;
const { app, state } = bigApp(options);
const run = ({ to }: { to: string }) => void state.ran.push(to);
lend(app, {
  actions: [{ name: "mail", title: "Mail", input: z.object({ to: z.string() }), confirm: false, run }],
});
const panel = document.createElement("lendhand-panel");
if (url)
  document.body.append(
    Object.assign(panel, { client: createLendhand({ app, url, transport, user: "ann" }), open: true }),
  );

async function search(query: string) {
  const { features } = stateOf(app);
  await features.prepare([]);
  const sources: unknown[] = [];
  const keep = ({ detail }: any) => sources.push(...detail.data);
  const calling = { input: { query }, signal: new AbortController().signal, keep };
  return { ...(await features.tools.get("search")?.run(calling as never)), sources };
}

Object.assign(globalThis, { state, search });
