import { expect } from "vitest";
import { call, eventually, hold, say, test, userMessage } from "./support/index.ts";

const HUB = { agent: "thread-hub" };
const ids = (page: any) => page.threads.map(({ id }: any) => id);

test.concurrent("the list is newest first, pages, and is intact after a restart", async ({ rig }) => {
  const worker = await rig.ownWorker();
  const hub = await rig.socket(HUB);
  for (const id of ["a", "b", "c'); DROP TABLE threads; --", "d"]) await hub.call("create", id);
  await hub.call("rename", "a", "  Café 🙂 ");
  await hub.call("archive", "d");
  await hub.call("touch", "b");
  await hub.call("create", "a");
  const first = await hub.call("list", { limit: 2 });
  const second = await hub.call("list", { limit: 2, after: first.nextCursor });
  expect([ids(first), ids(second), second.nextCursor]).toEqual([
    ["b", "d"],
    ["c'); DROP TABLE threads; --", "a"],
    undefined,
  ]);
  expect([first.threads[1].status, second.threads[1].title]).toEqual(["archived", "Café 🙂"]);
  const only = async (options: object) => ids(await hub.call("list", options));
  expect([
    await only({ status: "regular", limit: 2 }),
    await only({ status: "archived" }),
    await only({ archived: true }),
  ]).toEqual([["b", "c'); DROP TABLE threads; --"], ["d"], ["d"]]);

  await worker.restart();
  const again = await rig.socket({ ...HUB, thread: hub.thread });
  expect((await again.call("list")).threads).toEqual([...first.threads, ...second.threads]);
  expect(await again.call("unarchive", "d")).toMatchObject({ status: "regular" });
});

test.concurrent("a bad call gets its reason", async ({ rig }) => {
  const hub = await rig.socket(HUB);
  const { id } = await hub.call("create");
  await expect(hub.call("rename", id, " ")).rejects.toThrow("1 to 200 characters");
  await expect(hub.call("archive", "nowhere")).rejects.toThrow('no thread "nowhere"');
  await expect(hub.call("get", 7)).rejects.toThrow("must be a string");
  await expect(hub.call("list", { after: "soon" })).rejects.toThrow("nextCursor");
  await expect(hub.call("list", { status: "old" })).rejects.toThrow('"regular" or "archived"');
  await expect(hub.call("constructor")).rejects.toThrow("The methods are");
  expect(await hub.call("get", "nowhere")).toBeNull();
});

test.concurrent("changes reach other tabs, and setState changes nothing", async ({ rig }) => {
  const hub = await rig.socket(HUB);
  const other = await rig.socket({ ...HUB, thread: hub.thread });
  await hub.call("create", "a");
  expect(ids((await other.frames.frame("state", 1)).state)).toEqual(["a"]);
  other.send("state", { state: { threads: [] } });
  await other.frames.frame("state_error");
  expect(ids((await other.frames.frame("state", 2)).state)).toEqual(["a"]);
  expect(ids(await hub.call("list"))).toEqual(["a"]);
});

test.concurrent("a title comes from the model, else from the message, and never replaces a given one", async ({
  rig,
}) => {
  const hub = await rig.socket(HUB);
  const title = async (id: string, text: string) => {
    await hub.call("create", id);
    return (await hub.call("generateTitle", id, text)).title;
  };
  expect(await title("a", "Invoices from May")).toBe("About Invoices");
  expect(await title("b", "Untitleable\n  words")).toBe("Untitleable words");
  await hub.call("rename", "b", "Mine");
  expect(await title("b", "Anything")).toBe("Mine");
});

test.concurrent("deleting a thread ends its turn and erases its object", async ({ rig }) => {
  const worker = await rig.ownWorker();
  const [hub, running, waiting] = await Promise.all([
    rig.socket(HUB),
    rig.socket({ thread: "a%20b" }),
    rig.socket(),
  ]);
  const script = rig.script([say("So"), hold()]);
  running.request({ messages: [userMessage(script.opening())] });
  waiting.request({
    messages: [userMessage(rig.script(call("ask")).opening())],
    clientTools: [{ name: "ask" }],
  });
  await waiting.frames.end();
  const asked = await script.request(0);

  await Promise.all([hub.call("delete", "a b"), hub.call("delete", waiting.thread)]);
  expect(await running.frames.end()).toMatchObject({ outcome: "aborted" });
  await eventually(() => expect(asked.aborted).toBe(true));
  await eventually(() =>
    expect(worker.rows("SELECT * FROM format UNION ALL SELECT key FROM kept")).toEqual([]),
  );

  running.request({ messages: [userMessage(rig.script(say("Anew.")).opening())] });
  expect(await running.frames.end(1)).toMatchObject({ outcome: "completed" });
});

test.concurrent("titles can have a model of their own", async ({ rig }) => {
  await rig.ownWorker({ MODEL_TITLE_NAME: "cheap" });
  const hub = await rig.socket(HUB);
  await hub.call("create", "a");
  expect((await hub.call("generateTitle", "a", "Invoices")).title).toBe("About Invoices");
  expect(rig.model.titledBy).toContain("cheap");
});
