// The three tools whose schemas the server builds: navigate, filter and sort.

import { snapshot } from "../base/json.ts";
import { isStandard, type JsonSchema, parse, type Schema } from "../base/schemas.ts";
import type { Destination } from "./adapters.ts";
import type { AppState } from "./app.ts";
import type { Bearings } from "./bearings.ts";
import { type Job, MOVED, NOT_LOADED, Refused, STAYED, type Work } from "./job.ts";
import type { Sorting } from "./lent.ts";
import { NOWHERE, pinOf } from "./pin.ts";
import { ARRIVE_MS } from "./settling.ts";

type Control = (job: Job, app: AppState, bearings: Bearings) => ReturnType<Work>;

const navigate: Control = async (job, app, bearings) => {
  const { input, ask, check } = job;
  const { to, params = {}, search = {} } = input as Destination;
  const { router, settling } = app;
  const route = app.route(to);
  if (!route && app.reader) return app.reader.follow(job);
  if (!route) throw new Error(`There is no route ${to}.`);
  const validate = (schema: Schema | JsonSchema | undefined, value: object): unknown =>
    schema && isStandard(schema) && parse(schema, value);
  await validate(route.params, params);
  await validate(route.search, search);
  check();
  if (!(await app.mayLeave(ask))) return { declined: true };
  check();
  const [{ route: left, ...from }, origin, deadline] = [app.place(), app.pin(), Date.now() + ARRIVE_MS];
  await router.go({ to, params, search });
  await settling.committed(deadline - Date.now());
  let landed = app.pin();
  // A page may redirect as it renders.
  for (let rendered = ""; rendered !== landed && !bearings.isDisturbed && Date.now() < deadline; ) {
    rendered = landed;
    await settling.committed(deadline - Date.now());
    if (!bearings.isDisturbed) landed = app.pin();
  }
  // A redirect by the router is the assistant's move too. Any after that is taken for the person's.
  const isRedirect = landed !== origin && !bearings.isDisturbed;
  const readiness = await settling.settled(deadline - Date.now());
  const here = app.pin();
  // A router may add defaults to the search, or leave them out.
  const isDefault = (_: string, asked: unknown, now: unknown): boolean =>
    (asked === undefined || now === undefined) && (here === landed || !bearings.isDisturbed);
  const hasArrived =
    app.isAt(pinOf({ to, params, search }), isDefault) || (isRedirect && app.isAt(landed, isDefault));
  const hasStayed = !hasArrived && here === origin && landed === origin && !bearings.isDisturbed;
  if (hasStayed && readiness !== "stale") throw new Error(STAYED);
  if (hasArrived && readiness !== "stale") {
    if (bearings.reached === NOWHERE) bearings.reached = here;
    bearings.arrive(true);
  } else bearings.reached = NOWHERE;
  if (readiness === "stale" && (hasArrived || hasStayed)) throw new Error(NOT_LOADED);
  if (!hasArrived) throw new Refused(MOVED);
  return { was: { to: left, ...from }, readiness };
};

const filter: Control = async ({ input, check, keep }, app) => {
  check();
  const [control, { mode, filters }] = [app.filters, Object(input)];
  if (!control) throw new Refused(MOVED);
  const values = await parse(control.schema, mode === "merge" ? { ...control.values, ...filters } : filters);
  check();
  const before = snapshot(control.values);
  await control.apply(values);
  keep({ undo: { before } });
  return { was: app.redaction().copy(before) };
};

const sort: Control = async ({ input, check, keep }, app) => {
  check();
  const [control, { field, direction }] = [app.sort, input as Sorting];
  if (!control) throw new Refused(MOVED);
  if (!control.fields.includes(field) || !["asc", "desc"].includes(direction)) {
    throw new Error(`This page sorts by ${control.fields.join(", ")}, asc or desc.`);
  }
  const before = snapshot(control.current ?? null);
  await control.apply({ field, direction });
  keep({ undo: { before } });
  return { was: before };
};

export const CONTROLS: ReadonlyMap<string, Control> = new Map(Object.entries({ navigate, filter, sort }));
