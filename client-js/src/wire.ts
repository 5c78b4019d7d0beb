// Generated from the server's types. To update it: LENDHAND_WRITE=1 cargo test -p lendhand typescript

export type CatalogRef = {
/**
 * The SHA-256 of the routes' JSON, in hex.
 */
hash: string, routes?: Array<Route>, };

export type Filters = { schema: Json, values?: Json, };

/**
 * JSON of the app's own, kept as text so that no depth of nesting can make a checkpoint unreadable.
 */
export type Json = unknown;

/**
 * lendhand's own frames to the browser. The stock hooks ignore them.
 */
export type Notice = { "type": "lendhand_warning", message: string, } | { "type": "lendhand_catalog_request", hash: string, } | { "type": "lendhand_thread", id: string, thread: Thread | null, };

/**
 * The `app` key of a result that changed the page. Payloads that are left out are unchanged.
 */
export type PageChange = { view: View, payloads?: Array<PayloadShape>, };

/**
 * The data of a `data-payload` part: something that was generated.
 */
export type Payload = { kind: string, v: number, value: Json, };

/**
 * Something that the app can create.
 */
export type PayloadShape = { name: string, v: number, title: string, description: string, schema: Json, };

export type Published = { v: number, catalog?: CatalogRef, view?: View, payloads?: Array<PayloadShape>, };

/**
 * The data of a `data-ran` part: a tool that the person ran.
 */
export type Ran = { name: string, input?: Json, items?: Array<RanItem>,
/**
 * How many there were, if more than `items` holds.
 */
total?: number, };

export type RanItem = { label: string, kind?: string, id?: string, };

/**
 * The data of a transient `data-proposal` chunk.
 */
export type RevisedProposal = { proposal: Json, };

export type Route = {
/**
 * A segment that starts with `$` or `:` is a param.
 */
path: string, title: string, purpose: string, params?: Json, search?: Json, makes?: Array<string>, starters?: Array<string>, };

export type ScreenQuery = { name: string, data?: Json, };

export type Sort = { fields: Array<string>, current?: Json, };

/**
 * One entry in the list. A stored format.
 */
export type Thread = {
/**
 * The name in `/agents/chat/<name>`.
 */
id: string, title: string | null, status: ThreadStatus,
/**
 * Milliseconds since the Unix epoch.
 */
createdAt: number, lastMessageAt: number, };

export type ThreadPage = { threads: Array<Thread>,
/**
 * Pass it as `after` for the next page. Absent on the last one.
 */
nextCursor?: string, };

export type ThreadStatus = "regular" | "archived";

export type View = {
/**
 * A route's `path`.
 */
route: string, params?: Json, search?: Json, filters?: Filters, sort?: Sort, queries?: Array<ScreenQuery>, meta?: { [key in string]: Json }, };
