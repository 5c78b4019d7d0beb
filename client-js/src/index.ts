export type { ActiveQuery, CacheAdapter, Destination, RouterAdapter, RouteView } from "./app/adapters.ts";
export { type App, type AppOptions, createApp } from "./app/app.ts";
export {
  type Draft,
  type DraftDeclaration,
  declareDraft,
  declarePayload,
  type PayloadDeclaration,
} from "./app/payloads.ts";
export type { Action, FilterControl, Found, SortControl, Sorting } from "./app/published.ts";
export { createLendhand, type Lendhand, type LendhandOptions } from "./client.ts";
export { type ErrorCode, LendhandError, StorageError } from "./errors.ts";
export { type ChatOptions, type ChatTool, createSession } from "./session/create.ts";
export type { Session } from "./session/session.ts";
export type { SessionState } from "./session/view.ts";
export type { Schema } from "./tools.ts";
export type { Thread, ThreadPage } from "./wire.ts";
