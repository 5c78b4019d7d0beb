// A data provider's resources, as collections.

import type { AuthProvider, DataProvider } from "ra-core";
import fakeRest from "ra-data-fakerest";
import { expect, test, vi } from "vitest";
import { reactAdmin } from "../client-js/src/react-admin/index.ts";

const { signal } = new AbortController();
const provider = (count = 3): DataProvider =>
  fakeRest({ posts: Array.from({ length: count }, (_, at) => ({ id: at + 1, title: `Post ${at + 1}` })) });
const lent = (given: DataProvider, own = {}, options = {}): any =>
  reactAdmin(given, { posts: own }, options)[0];

async function idsOf(collection: any): Promise<number[]> {
  const ids: number[] = [];
  let cursor: unknown;
  do {
    const { rows, next } = await collection.list({ cursor, signal });
    ids.push(...rows.map(({ id }: any) => id));
    cursor = next;
  } while (cursor);
  return ids;
}

test.for<[string, (page: any, asked: any) => object]>([
  ["a total", (page) => page],
  [
    "only whether there is more",
    ({ data, total }) => ({ data, pageInfo: { hasNextPage: data.at(-1).id < total } }),
  ],
  ["neither", ({ data }) => ({ data })],
  ["at most 100 rows", ({ data, total }) => ({ data: data.slice(0, 100), total })],
])("every row is read once from an API that gives %s", async ([, reshape]) => {
  const real = provider(1_234);
  const getList = async (resource: string, asked: any) => reshape(await real.getList(resource, asked), asked);
  expect(await idsOf(lent({ ...real, getList } as never))).toEqual(
    Array.from({ length: 1_234 }, (_, at) => at + 1),
  );
});

test("a record that is gone is told from a line that is down", async () => {
  vi.spyOn(console, "error").mockImplementation(() => {});
  const failing = (error: object) => lent({ ...provider(), getOne: () => Promise.reject(error) });
  expect([await lent(provider()).get(2), await lent(provider()).get(9)]).toEqual([
    { id: 2, title: "Post 2" },
    undefined,
  ]);
  expect(await failing({ status: 404 }).get(2)).toBeUndefined();
  await expect(failing({ status: 500 }).get(9)).rejects.toEqual({ status: 500 });
  await expect(failing(new Error("Offline")).get(2)).rejects.toThrow("Offline");
  vi.restoreAllMocks();
});

test("an update sends the whole record and what it was, and canAccess holds for each call", async () => {
  const real = provider();
  const update = vi.fn(real.update);
  const canAccess: AuthProvider["canAccess"] = async ({ action, record }) =>
    action === "edit" && Object(record).id !== 2;
  const posts = lent({ ...real, update } as never, {}, { authProvider: { canAccess } });
  const previousData = { id: 1, title: "Post 1" };
  await posts.update(1, { views: 5 }, previousData);
  expect(update.mock.calls).toEqual([
    ["posts", { id: 1, data: { ...previousData, views: 5 }, previousData }],
  ]);
  for (const refused of [
    () => posts.update(2, {}, { id: 2 }),
    () => posts.remove(1, previousData),
    () => posts.create({}),
    () => idsOf(posts),
  ])
    await expect(refused()).rejects.toThrow("You may not");
});

test("rows link to the resource's pages, and a resource can be lent for reading alone", () => {
  expect(reactAdmin(provider(), ["posts"])[0]?.link?.({ id: 1 })).toEqual({
    to: "/posts/:id",
    params: { id: 1 },
  });
  expect(lent(provider(), { page: "show" }, { basename: "/admin/" }).link({ id: 1 }).to).toBe(
    "/admin/posts/:id/show",
  );
  const { link, create, update, remove, title } = lent(provider(), {
    page: false,
    readOnly: true,
    title: "Blog",
  });
  expect([link, create, update, remove, title]).toEqual([undefined, undefined, undefined, undefined, "Blog"]);
  expect(() => reactAdmin(undefined as never, ["posts"])).toThrow("needs a data provider");
});
