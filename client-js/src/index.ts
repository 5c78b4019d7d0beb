export { type ErrorCode, LendhandError, StorageError } from "./base/errors.ts";
export type { Schema } from "./base/schemas.ts";
export type { UIMessage } from "./base/ui-message.ts";
export type { Thread, ThreadPage } from "./base/wire.ts";
export { showCard, showDetail } from "./cards/show.ts";
export { createLendhand, type Lendhand, type LendhandOptions } from "./client/client.ts";
export { type ChatOptions, type ChatTool, createSession } from "./client/sessions.ts";
export type { ApprovalResponse } from "./conversation/approvals.ts";
export type { Session } from "./conversation/session.ts";
export type { SessionState } from "./conversation/view.ts";
export type {
  CacheAdapter,
  Destination,
  ListedRoute,
  RouterAdapter,
  RouteView,
} from "./lending/adapters.ts";
export { type AnyRouterOptions, anyRouter } from "./lending/any-router.ts";
export { type Collection, defineCollection } from "./lending/collections/collection.ts";
export {
  type App,
  type AppOptions,
  createApp,
  defineAction,
  defineLookup,
  lend,
} from "./lending/declared.ts";
export type { Help, HelpResult } from "./lending/help/given.ts";
export type { Action, FilterControl, Found, Lendable, Lookup, SortControl, Sorting } from "./lending/lent.ts";
export {
  type Draft,
  type DraftDeclaration,
  declareDraft,
  declarePayload,
  type PayloadDeclaration,
} from "./lending/payloads.ts";
export type { Question } from "./lending/questions.ts";
export type { ActiveQuery } from "./screen/merge.ts";
export type { ScreenOptions } from "./screen/options.ts";
