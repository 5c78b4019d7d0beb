// Runs in Chromium: deals that are lent as a collection, with the chat that the URL's query names.
// They are in localStorage, which stands for the app's server, so they outlast a reload and two tabs share them.

import {
  AssistantRuntimeProvider,
  ComposerPrimitive,
  MessagePrimitive,
  ThreadPrimitive,
} from "@assistant-ui/react";
import {
  anyRouter,
  createApp,
  createLendhand,
  createSession,
  defineCollection,
  showCard,
  showDetail,
} from "lendhand";
import { ReplyNotes, ToolCard, useLendhandRuntime } from "lendhand/assistant-ui";
import "lendhand/panel";
import { createRoot } from "react-dom/client";
import { z } from "zod";

const settings = Object.fromEntries(new URLSearchParams(location.search));
const test = globalThis as any;
const root = document.getElementById("root") as HTMLElement;
document.documentElement.lang = settings.lang ?? "en";

const seed = Array.from({ length: Number(settings.count ?? 6) }, (_, at) => ({
  id: at + 1,
  name: at === 1 ? "=Deal 2" : `Deal ${at + 1}`,
  owner: "Lena",
  stage: ["open", "won", "lost"][at % 3],
  amount: at === 2 ? -250.5 : 1000.25 * (at + 1),
  closes: `2026-0${1 + (at % 9)}-15`,
  margin: `secret-${at}`,
}));
const isLarge = seed.length > 500;
const load = (): any[] => (isLarge ? seed : (JSON.parse(localStorage.deals ?? "null") ?? seed));
const save = (rows: object[]) => isLarge || localStorage.setItem("deals", JSON.stringify(rows));
const writes = (): string[] => JSON.parse(localStorage.writes ?? "[]");

/** The write named in `holdAt` takes effect, and is not answered until `release()`. */
async function write<T>(name: string, change: (rows: any[]) => T): Promise<T> {
  if (test.failures?.[name]) throw new Error(test.failures[name]);
  const rows = load();
  const result = change(rows);
  save(rows);
  if (!isLarge) localStorage.writes = JSON.stringify([...writes(), name]);
  if (test.holdAt === name) await new Promise((release) => Object.assign(test, { release }));
  return result;
}

const summary = Object.assign(document.createElement("p"), { id: "summary" });
const refresh = () => {
  summary.textContent = `Lena has ${load().filter(({ owner }) => owner === "Lena").length}`;
};
const deals = defineCollection<any, number, number>({
  name: "deals",
  title: "Deals",
  key: "id",
  row: z
    .object({
      id: z.int(),
      name: z.string(),
      owner: z.enum(["Lena", "Akira", "Mo"]),
      stage: z.string(),
      amount: z.number(),
      closes: z.iso.date(),
      margin: z.string(),
    })
    .partial(),
  redact: ["margin"],
  list({ cursor = 0 }) {
    const rows = load();
    if (test.isDown) throw new Error("The server is down");
    return {
      rows: rows.slice(cursor, cursor + 1_000),
      total: rows.length,
      next: cursor + 1_000 < rows.length ? cursor + 1_000 : undefined,
    };
  },
  create: (values) =>
    write(`create ${values.name}`, (rows) => rows[rows.push({ ...values, id: 100 + writes().length }) - 1]),
  update: (id, values) =>
    write(`update ${id}`, (rows) =>
      Object.assign(isLarge ? rows[id - 1] : rows.find((row) => row.id === id), values),
    ),
  remove: (id) =>
    write(
      `remove ${id}`,
      (rows) =>
        void rows.splice(
          rows.findIndex((row) => row.id === id),
          1,
        ),
    ),
  link: ({ id }) => ({ to: "/deals/:id", params: { id } }),
  refresh,
});
const router = anyRouter({
  go: (address) => history.pushState(null, "", address + location.search),
  address: () => location.pathname,
  routes: [
    { path: "/", title: "Deals", purpose: "All deals." },
    { path: "/deals/:id", title: "Deal", purpose: "One deal." },
  ],
});
const client = createLendhand({
  app: createApp({ router, collections: [deals] }),
  url: settings.worker,
  transport: settings.transport as "http",
  user: settings.user ?? "me",
});
Object.assign(test, {
  client,
  writes,
  owners: () => load().map(({ owner }) => owner),
  edit: (id: number, values: object) =>
    save(load().map((row) => (row.id === id ? { ...row, ...values } : row))),
});
refresh();
document.body.prepend(summary);

function WithAssistantUi() {
  return (
    <AssistantRuntimeProvider runtime={useLendhandRuntime(client)}>
      <ThreadPrimitive.Messages>
        {() => (
          <MessagePrimitive.Root role="article">
            <MessagePrimitive.Parts components={{ tools: { Fallback: ToolCard } }} />
            <ReplyNotes />
          </MessagePrimitive.Root>
        )}
      </ThreadPrimitive.Messages>
      <ComposerPrimitive.Root>
        <ComposerPrimitive.Input aria-label="Message" />
        <ComposerPrimitive.Send>Send</ComposerPrimitive.Send>
      </ComposerPrimitive.Root>
    </AssistantRuntimeProvider>
  );
}

/** As docs/hosts.md shows it. */
function drawOwnChat() {
  const session = createSession(client, {
    confirm: (_, question, signal) => showCard(root, question, { signal }),
  });
  const shown = new Set<string>();
  session.subscribe(({ messages }) => {
    for (const part of messages.flatMap(({ parts }) => parts)) {
      if (!("toolCallId" in part) || shown.has(part.toolCallId)) continue;
      shown.add(part.toolCallId);
      showDetail(root.appendChild(document.createElement("article")), part.toolCallId);
    }
  });
  const box = Object.assign(document.createElement("input"), { ariaLabel: "Message" });
  const onclick = () => session.sendMessage({ text: box.value });
  document.body.append(
    box,
    Object.assign(document.createElement("button"), { textContent: "Send", onclick }),
  );
}

if (settings.chat === "own") drawOwnChat();
else if (settings.chat === "assistant-ui") createRoot(root).render(<WithAssistantUi />);
else createRoot(root).render(<lendhand-panel client={client} open />);
