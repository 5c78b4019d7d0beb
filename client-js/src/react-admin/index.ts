// Lends the resources of a react-admin data provider as collections. Its types are structural, so it needs no peer.

import { titleFromName } from "../base/titles.ts";
import type { Row } from "../data/types.ts";
import { type Collection, defineCollection } from "../lending/collections/collection.ts";

const PER_PAGE = 500;
/** As react-admin's own pages name them to `canAccess`. */
const ACTIONS = { list: "list", create: "create", update: "edit", remove: "delete" };

type Method<Result> = (resource: string, params: never) => Promise<Result>;

export interface DataProvider {
  getList: Method<{ data: Row[]; total?: number; pageInfo?: { hasNextPage?: boolean } }>;
  getOne: Method<{ data: Row }>;
  create: Method<{ data: Row }>;
  update: Method<{ data: Row }>;
  delete: Method<unknown>;
}

/** Any part of a collection, in place of the default. */
export interface ResourceOptions extends Partial<Collection> {
  /** The page that a row links to. The default is "edit". */
  page?: "edit" | "show" | false;
  /** Lends no way to change it. */
  readOnly?: boolean;
}

export interface ReactAdminOptions {
  /** Its `canAccess` is asked as the app's own pages ask it. */
  authProvider?: { canAccess?(params: never): Promise<boolean> };
  /** It is refreshed after a change. The default is the app's `cache`. */
  queryClient?: { invalidateQueries(): unknown };
  /** Where the admin's routes start, such as "/admin". */
  basename?: string;
}

interface Cursor {
  page: number;
  perPage: number;
  seen: number;
}

/** Give the result to `createApp` as `collections`. */
export function reactAdmin(
  dataProvider: DataProvider,
  resources: readonly string[] | Record<string, ResourceOptions>,
  options: ReactAdminOptions = {},
): Collection[] {
  if (typeof dataProvider?.getList !== "function" || typeof resources !== "object" || !resources)
    throw new TypeError("reactAdmin() needs a data provider, and the names of its resources.");
  const named: [string, ResourceOptions][] = Array.isArray(resources)
    ? resources.map((name) => [name, {}])
    : Object.entries(resources);
  return named.map(([resource, { page = "edit", readOnly, ...own }]) => {
    const to = `${options.basename?.replace(/\/$/, "") ?? ""}/${resource}/:id${page === "show" ? "/show" : ""}`;
    return defineCollection({
      ...collectionOf(dataProvider, resource, options),
      link: page ? ({ id }) => ({ to, params: { id } }) : undefined,
      ...(readOnly && { create: undefined, update: undefined, remove: undefined }),
      ...own,
    });
  });
}

function collectionOf(
  provider: DataProvider,
  resource: string,
  { authProvider, queryClient }: ReactAdminOptions,
): Collection {
  const allows = async (doing: keyof typeof ACTIONS, record?: Row): Promise<boolean> =>
    !authProvider?.canAccess || authProvider.canAccess({ resource, action: ACTIONS[doing], record } as never);
  const check = async (doing: keyof typeof ACTIONS, record?: Row): Promise<void> => {
    if (!(await allows(doing, record))) throw new Error(`You may not ${ACTIONS[doing]} this.`);
  };
  const getList = (
    page: number,
    perPage: number,
    filter: Row,
    signal?: AbortSignal,
  ): ReturnType<DataProvider["getList"]> =>
    provider.getList(resource, {
      pagination: { page, perPage },
      sort: { field: "id", order: "ASC" },
      filter,
      signal,
    } as never);
  return defineCollection<Row, Cursor, unknown>({
    name: resource,
    title: titleFromName(resource),
    key: "id",
    async list({ cursor: { page, perPage, seen } = { page: 1, perPage: PER_PAGE, seen: 0 }, signal }) {
      if (page === 1) await check("list");
      const { data: rows, total, pageInfo } = await getList(page, perPage, {}, signal);
      const hasMore =
        rows.length > 0 && (total == null ? (pageInfo?.hasNextPage ?? true) : seen + rows.length < total);
      // An API may give fewer rows than were asked for, and pages of the size that was asked for would then skip some.
      const next = { page: page + 1, perPage: page === 1 ? rows.length : perPage, seen: seen + rows.length };
      return { rows, total, next: hasMore ? next : undefined };
    },
    async get(id) {
      try {
        return (await provider.getOne(resource, { id } as never)).data;
      } catch (error) {
        // A provider throws for a record that is gone as it does for a line that is down, and not all give a status.
        const { status } = Object(error);
        if (status ? status === 404 || status === 410 : (await getList(1, 1, { id })).data.length === 0)
          return undefined;
        throw error;
      }
    },
    allows: authProvider?.canAccess && allows,
    async create(data) {
      await check("create", data);
      return (await provider.create(resource, { data } as never)).data;
    },
    // Many providers replace the record with `data`, so it is whole, as a form of the app's sends it.
    async update(id, values, previousData) {
      await check("update", previousData);
      return (
        await provider.update(resource, { id, data: { ...previousData, ...values }, previousData } as never)
      ).data;
    },
    async remove(id, previousData) {
      await check("remove", previousData);
      await provider.delete(resource, { id, previousData } as never);
    },
    refresh: queryClient && (() => queryClient.invalidateQueries()),
  });
}
