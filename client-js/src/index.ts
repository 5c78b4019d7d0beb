export type {
  ActiveQuery,
  CacheAdapter,
  Destination,
  ListedRoute,
  RouterAdapter,
  RouteView,
} from "./app/adapters.ts";
export { type AnyRouterOptions, anyRouter } from "./app/any-router.ts";
export { type App, type AppOptions, createApp, defineLookup } from "./app/app.ts";
export {
  type Draft,
  type DraftDeclaration,
  declareDraft,
  declarePayload,
  type PayloadDeclaration,
} from "./app/payloads.ts";
export type { Action, FilterControl, Found, Lookup, SortControl, Sorting } from "./app/published.ts";
export { createLendhand, type Lendhand, type LendhandOptions } from "./client.ts";
export { type ErrorCode, LendhandError, StorageError } from "./errors.ts";
export type { ScreenOptions } from "./screen/screen.ts";
export type { ApprovalResponse } from "./session/approvals.ts";
export { type ChatOptions, type ChatTool, createSession } from "./session/create.ts";
export type { Session } from "./session/session.ts";
export type { SessionState } from "./session/view.ts";
export type { Schema } from "./tools.ts";
export type { Thread, ThreadPage } from "./wire.ts";
