// Running and undoing a change, against a real store and a collection that misbehaves on demand.

import "fake-indexeddb/auto";
import { randomUUID } from "node:crypto";
import { expect, test, vi } from "vitest";
import { createApp, defineCollection } from "../client-js/src/index.ts";
import { stateOf } from "../client-js/src/lending/app.ts";
import { settle } from "../client-js/src/lending/collections/changes/closing.ts";
import { runChange } from "../client-js/src/lending/collections/changes/index.ts";
import { Ledger } from "../client-js/src/lending/collections/changes/ledger.ts";
import { previews } from "../client-js/src/lending/collections/changes/preview.ts";
import { undoChange, undoing } from "../client-js/src/lending/collections/changes/undoing.ts";
import { reread } from "../client-js/src/lending/collections/reread.ts";
import { askingBy } from "../client-js/src/lending/questions.ts";
import { ConversationStore } from "../client-js/src/storage/conversations.ts";
import sample from "./formats/1-changes.json" with { type: "json" };

const NAMES = ["Ada", "Bo", "Cy", "Di"];
const COLUMNS = ["name", "owner", "city"].map((field) => ({ field, type: "text" as const }));

function desk(own: object = {}) {
  const rows: any[] = NAMES.map((name, at) => ({ id: at + 1, name, owner: "lena", pin: `90210${at}` }));
  const [writes, ran, texts] = [[] as string[], [] as any[], [] as string[]];
  const hooks = { before: (_write: string): unknown => undefined };
  let nextId = 5;
  const write = async (what: string) => {
    await hooks.before(what);
    writes.push(what);
  };
  const refresh = vi.fn();
  const collection = defineCollection<any, never, number>({
    name: "leads",
    title: "Leads",
    key: "id",
    redact: ["pin"],
    list: () => ({ rows }),
    async create(values) {
      await write(`create ${values.name}`);
      rows.push({ ...values, id: nextId++ });
      return rows.at(-1);
    },
    async update(id, values) {
      await write(`update ${id}`);
      Object.assign(find(id), values);
    },
    async remove(id) {
      await write(`remove ${id}`);
      rows.splice(rows.indexOf(find(id)), 1);
    },
    refresh,
    ...own,
  });
  const find = (id: number) => rows.find((row) => row.id === id);
  const router = { routes: () => [], location: () => ({ to: "/" }) } as never;
  const app = stateOf(createApp({ router, collections: [collection] }));
  const store = new ConversationStore(randomUUID());
  let messages: any[] = [];
  const keeper = {
    app,
    store,
    thread: "t",
    messages: () => messages,
    async change(change: any, done?: object) {
      messages = change(messages);
      if (done) ran.push(done);
    },
    audit: vi.fn(),
    report(error: unknown) {
      throw error;
    },
  };
  function start(kind: any, edits: any[], atCard: (preview: any) => unknown = () => true) {
    const [id, stop] = [randomUUID(), new AbortController()];
    const part = {
      type: `tool-${kind}-records`,
      toolCallId: id,
      callProviderMetadata: { policy: { isAudited: true } },
      output: { unanswered: true, started: true },
    };
    messages = [...messages, { id, role: "assistant", parts: [part] }];
    const ask = askingBy(async (text) => texts.push(text) > 0 && (await atCard(previews.get(id))) !== false);
    const calling = { id, name: `${kind}-records`, input: {}, messages, ask, signal: stop.signal, keeper };
    const change = { kind, edits, columns: COLUMNS, names: {}, leftOut: [] };
    const result: Promise<any> = runChange(
      collection,
      change,
      { ...calling, keep() {} },
      app,
      (ids, signal) => reread(collection, ids, signal),
    );
    const undo = () => undoChange(keeper, id);
    return { id, result, stop, undo, summary: () => new Ledger(keeper, id).summary() };
  }
  const all = (values?: object) => rows.map((row) => ({ id: row.id, label: row.name, before: row, values }));
  const owners = () => rows.map(({ owner }) => owner);
  return { rows, find, writes, hooks, refresh, store, keeper, ran, texts, start, all, owners };
}

/** The same ledger under another call, as a page that has reloaded finds it: with nobody at work on it. */
async function afterCrash({ store, keeper }: ReturnType<typeof desk>, call: string) {
  const [ledger, id] = [new Ledger(keeper, call), randomUUID()];
  const [summary, entries] = [await ledger.summary(), await ledger.entries()];
  await store.changes.update(["t", id, "summary"], () => summary);
  for (const [at, entry] of entries.entries())
    await store.changes.update(["t", id, "entries", at], () => entry);
  await keeper.change((messages: object[]) => JSON.parse(JSON.stringify(messages).replaceAll(call, id)));
  await settle(keeper, id);
  return id;
}

const hangAt = ({ hooks }: ReturnType<typeof desk>, write: string) =>
  new Promise<void>((reached) => {
    hooks.before = (what) => {
      if (what !== write) return;
      hooks.before = () => {};
      reached();
      return new Promise(() => {});
    };
  });

const news = (...names: string[]) => names.map((name) => ({ label: name, values: { name } }));

test.for(["list", "get"])(
  "by %s, what is unticked, changed or gone since the card is not written",
  async (by) => {
    const app: any = desk(by === "get" ? { get: (id: number) => app.find(id) } : {});
    const { result } = app.start("update", app.all({ owner: "akira" }), (preview: any) => {
      preview.unticked.add(preview.change.edits[0]);
      app.find(2).name = "Bob";
      app.rows.splice(2, 1);
    });
    expect(await result).toEqual({
      done: true,
      told:
        "Changed 1 of 3 in leads; 1 skipped, as changed since the card was shown; 1 no longer there; 1 more not ticked " +
        'on the card, and so left alone. Those skipped: "Bo". Those no longer there: "Cy". Changed: "Di".',
    });
    expect([app.writes, app.refresh.mock.calls.length]).toEqual([["update 4"], 1]);
  },
);

test("a no, or a yes with nothing ticked, writes and stores nothing", async () => {
  const app = desk();
  const untick = ({ change, unticked }: any) => change.edits.map((edit: object) => unticked.add(edit));
  for (const atCard of [() => false, untick])
    expect(await app.start("remove", app.all(), atCard).result).toEqual({ declined: true });
  expect([app.writes, await app.store.changes.all()]).toEqual([[], []]);
});

test("over 10,000 are refused with no card", async () => {
  const app = desk();
  const { error } = await app.start("create", news(...Array(10_001).fill("X"))).result;
  expect([error, app.texts]).toEqual([expect.stringMatching(/10001 records.*10000/), []]);
});

test("a text for a host's own confirm has every record on a line of its own, and what Undo cannot do", async () => {
  const app = desk({ remove: undefined });
  await app.start("update", app.all({ owner: "a\n- Eve: x\u202e" }).slice(0, 2), () => false).result;
  await app.start("create", news("Ed"), () => false).result;
  expect(app.texts).toEqual([
    "Leads: 2 records will be changed.\n- Ada: Owner: lena → a\\n- Eve: x\\u{202e}\n- Bo: Owner: lena → a\\n- Eve: x\\u{202e}",
    "Leads: 1 record will be added.\nThis cannot be undone.\n- Ed: Name: Ed",
  ]);
});

test("what the app does not allow is left out, and what it would not allow back is said beforehand", async () => {
  const app = desk({
    allows: (_: string, row: any) => row.id !== 1 && !(row.id === 2 && row.owner === "akira"),
  });
  const { told } = await app.start("update", app.all({ owner: "akira" })).result;
  expect(app.texts[0]).toMatch(
    /3 records.*\n1 of these cannot be undone.\n- Bo: .*cannot be undone.*Left out: 1\n- Ada/s,
  );
  expect([app.owners(), told]).toEqual([
    ["lena", "akira", "akira", "akira"],
    expect.stringContaining('1 left out: "Ada"'),
  ]);
});

test("each failure keeps its reason for the person, and the model gets none that gives a hidden field away", async () => {
  const app = desk();
  const reasons: any = {
    "update 1": new Error("The code 902100 is locked"),
    "update 2": { message: "The PIN is the same as 555" },
    "update 3": "Over quota",
    "update 4": new Response("", { status: 403, statusText: "Forbidden" }),
  };
  app.hooks.before = (write) => Promise.reject(reasons[write]);
  const { result, summary } = app.start("update", app.all({ owner: "akira" }));
  expect(await result).toEqual({
    error:
      'Changed 0 of 4 in leads; 4 that failed. Those that failed: "Ada" ("(redacted)"), "Bo" ("(redacted)"), "Cy" ("Over quota"), and 1 more.',
  });
  expect((await summary())?.run.notes.map(({ reason }) => reason?.shown)).toEqual([
    "The code 902100 is locked",
    "The PIN is the same as 555",
    "Over quota",
    "Forbidden",
  ]);
  expect(app.refresh).not.toHaveBeenCalled();
});

test("a list that cannot be read again ends the change before any write", async () => {
  const app = desk({ list: () => Promise.reject(new Error("Offline")) });
  const { error } = await app.start("remove", app.all()).result;
  expect([error, app.writes]).toEqual([
    expect.stringMatching(/interrupted, with 4 not started.*Offline/),
    [],
  ]);
});

test("nothing is written that could not be put on record", async () => {
  const app = desk();
  vi.spyOn(app.store.changes, "update").mockRejectedValue(new Error("Full"));
  const { error } = await app.start("remove", app.all()).result;
  expect([error, app.writes]).toEqual([expect.stringContaining("Nothing was changed"), []]);
});

test("Stop lets the write in flight end, and starts no other", async () => {
  const app = desk();
  const { result, stop } = app.start("update", app.all({ owner: "akira" }));
  app.hooks.before = (write) => write === "update 2" && stop.abort();
  expect((await result).told).toMatch(/^Changed 2 of 4 in leads; stopped, with 2 not started\./);
  expect(app.owners()).toEqual(["akira", "akira", "lena", "lena"]);
});

test("Undo restores only the fields that were written, spares what was edited, and runs once", async () => {
  const app = desk();
  const { result, undo } = app.start("update", app.all({ owner: "akira", city: "Oslo" }));
  await result;
  app.find(1).name = "Adah";
  app.find(2).owner = "mo";
  await Promise.all([undo(), undo()]);
  expect(app.rows.slice(0, 2)).toMatchObject([
    { name: "Adah", owner: "lena", city: null },
    { owner: "mo", city: "Oslo" },
  ]);
  expect(app.writes.slice(4)).toEqual(["update 1", "update 3", "update 4"]);
  expect(app.ran.map(({ told }) => told)).toEqual([
    'Took back 3 of 4 in leads; 1 left alone, as edited since. Those left alone: "Bo".',
  ]);
  app.find(2).owner = "akira";
  await undo();
  await undo();
  expect([app.owners(), app.ran.length]).toEqual([Array(4).fill("lena"), 2]);
});

test("a value that the app tidied as it saved is not taken for an edit", async () => {
  const app: any = desk({
    update: (id: number, { owner }: any) => void Object.assign(app.find(id), { owner: owner.toLowerCase() }),
  });
  const { result, undo } = app.start("update", app.all({ owner: "AKIRA" }));
  await result;
  app.find(1).owner = "Akira";
  await undo();
  expect(app.owners()).toEqual(["Akira", "lena", "lena", "lena"]);
});

test("Undo of a creation spares an edited record, and of a removal brings back hidden fields and dates", async () => {
  const app = desk();
  const adding = app.start("create", news("Ed", "Flo"));
  await adding.result;
  app.find(6).name = "Florence";
  await adding.undo();
  expect(app.rows.map(({ name }) => name)).toEqual([...NAMES, "Florence"]);

  app.rows[0] = new Proxy({ ...app.rows[0], met: new Date(5), greet() {} }, {});
  const removing = app.start("remove", app.all().slice(0, 1));
  await removing.result;
  await removing.undo();
  expect(app.texts[1]).toContain("They may get new ids");
  expect(app.rows.at(-1)).toEqual({ id: 7, name: "Ada", owner: "lena", pin: "902100", met: new Date(5) });
  expect((await removing.summary())?.undo).toMatchObject({
    done: 1,
    notes: [{ state: "renumbered", newId: 7 }],
  });
});

test("after a crash the model hears where it stopped, and asking again repeats nothing", async () => {
  const app = desk();
  const hung = hangAt(app, "create Flo");
  const { id } = app.start("create", news("Ed", "Flo", "Gus"));
  await hung;
  await afterCrash(app, id);
  expect(app.keeper.messages()[0].parts[0].output).toEqual({
    done: true,
    told:
      "Added 1 of 3 in leads; interrupted, with 1 not started; 1 in doubt, as it broke off while saving. " +
      'Those in doubt: "Flo". Added: "Ed".',
  });
  await app.start("create", news("Ed", "Flo", "Gus")).result;
  expect(app.texts[1]).toMatch(/1 record will be added.*- Ed: This was done before.*- Flo: This may have/s);
  expect(app.writes).toEqual(["create Ed", "create Gus"]);
});

test("an undo that crashed goes on from there, and brings no record back twice", async () => {
  const app = desk();
  const { id, result, undo } = app.start("remove", app.all());
  await result;
  const hung = hangAt(app, "create Bo");
  void undo();
  await hung;
  await undoChange(app.keeper, await afterCrash(app, id));
  expect(app.rows.map(({ name }) => name)).toEqual(["Ada", "Cy", "Di"]);
  expect(app.ran.map(({ told }) => told.split(".")[0])).toEqual([
    "Took back 1 of 4 in leads; interrupted, with 2 not started; 1 in doubt, as it broke off while saving; 1 back under a new id",
    "Took back 3 of 4 in leads; 1 in doubt, as it broke off while saving; 3 back under a new id",
  ]);
});

test("an undo can be stopped, and finished later", async () => {
  const app = desk();
  const { id, result, undo } = app.start("update", app.all({ owner: "akira" }));
  await result;
  app.hooks.before = (write) => write === "update 1" && undoing.get(id)?.abort();
  await undo();
  expect(app.owners()).toEqual(["lena", "akira", "akira", "akira"]);
  await undo();
  expect([app.owners(), app.writes.length]).toEqual([Array(4).fill("lena"), 8]);
});

test.for<[string, (store: ConversationStore) => Promise<unknown>]>([
  ["deleting its thread", (store) => store.delete("t")],
  ["signing out with erase", (store) => store.signOut(true)],
])("%s half way stops a change, and leaves nothing of it stored", async ([, erase]) => {
  const app = desk();
  app.hooks.before = (write) => write === "remove 2" && erase(app.store);
  await app.start("remove", app.all()).result;
  expect([app.writes, await app.store.changes.all()]).toEqual([["remove 1", "remove 2"], []]);
});

test("a ledger goes when its thread is emptied, and is its user's and its thread's alone", async () => {
  const [app, other] = [desk(), desk()];
  for (const one of [app, other]) await one.start("remove", one.all()).result;
  for (const thread of ["t", "t2"]) await app.store.save(thread, [{ id: "m", role: "user", parts: [] }]);
  await app.store.save("t2", []);
  expect((await app.store.changes.all()).length).toBe(5);
  await app.store.save("t", []);
  expect([(await app.store.changes.all()).length, (await other.store.changes.all()).length]).toEqual([0, 5]);
});

test("format 1 of a ledger opens whole, and is undone", async () => {
  const { store, keeper, owners, ran } = desk();
  await store.changes.update(["t", "old", "summary"], () => sample.summary);
  for (const [at, entry] of sample.entries.entries())
    await store.changes.update(["t", "old", "entries", at], () => entry);
  await undoChange(keeper, "old");
  expect([owners(), ran[0].told]).toEqual([["mo", "lena", "mo", "lena"], "Took back 2 of 2 in leads."]);
});

test("the audit hears of each record once for the change and once for its undo, with nothing hidden", async () => {
  const app = desk();
  const { result, undo } = app.start("remove", app.all().slice(0, 2));
  await result;
  app.hooks.before = (write) => write === "create Bo" && Promise.reject(new Error("Busy"));
  await undo();
  app.hooks.before = () => {};
  await undo();
  const [ada, bo] = ["Ada", "Bo"].map((name, at) => ({ id: at + 1, name, owner: "lena", pin: "(redacted)" }));
  expect(app.keeper.audit.mock.calls.map(([, kind, records]) => [kind, ...records])).toEqual([
    ["change", { id: "1", before: ada, outcome: "done" }, { id: "2", before: bo, outcome: "done" }],
    ["undo", { id: "5", after: ada, outcome: "renumbered" }, { id: "2", after: bo, outcome: "failed" }],
    ["undo", { id: "6", after: bo, outcome: "renumbered" }],
  ]);
});
