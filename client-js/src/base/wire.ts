// Generated from the server's types. To update it: LENDHAND_WRITE=1 cargo test -p lendhand typescript

export const LIMITS = {"frameBytes":16777216,"resultChars":100000,"oldResultChars":4000,"largeResultBytes":16384,"changeBytes":1048576,"largestPage":200} as const;

export const FILE_TYPES: string[] = ["image/png","image/jpeg","image/gif","image/webp","application/pdf"];

export type Address = {
/**
 * With any query. No segment of it is a param.
 */
path: string, title?: string, };

/**
 * A call's `providerMetadata.policy`.
 */
export type CallPolicy = {
/**
 * The server runs it, and it changes nothing.
 */
isRead?: boolean, caution?: Caution,
/**
 * What the server will set once this navigation has arrived. Over HTTP it keeps no copy.
 */
filters?: Json,
/**
 * The operator keeps a record of each change, so a report of this call may hold its values.
 */
isAudited?: boolean, };

export type CatalogRef = {
/**
 * The SHA-256 of the routes' JSON, in hex.
 */
hash: string, routes?: Array<Route>, };

/**
 * Why a call must not change anything unasked, even where the host has exempted its tool.
 */
export type Caution = {
/**
 * The model wrote the call as text.
 */
isRecovered: boolean,
/**
 * One of the values is or holds a web address, so even a look-up must ask.
 */
reachesOutside: boolean, values: Array<StrangerValue>, };

export type ChangeKind = "change" | "undo";

/**
 * The body of `POST /api/changes`.
 */
export type ChangeReport = { kind: ChangeKind,
/**
 * The id of the call that made the change.
 */
call: string, tool: string, input?: Json, records?: Array<Json>,
/**
 * How many of the records earlier reports have held.
 */
offset?: number, };

export type Chunk = { "type": "start", messageId: string, } | { "type": "start-step" } | { "type": "text-start", id: string, } | { "type": "text-delta", id: string, delta: string, } | { "type": "text-end", id: string, providerMetadata?: Json, } | { "type": "reasoning-start", id: string, } | { "type": "reasoning-delta", id: string, delta: string, } | { "type": "reasoning-end", id: string, providerMetadata?: Json, } | { "type": "tool-input-available", toolCallId: string, toolName: string, input: Json, providerMetadata?: Json, title?: string, } | { "type": "tool-approval-request", approvalId: string, toolCallId: string, approvalDescriptor: Descriptor, signature?: string, } | { "type": "tool-output-denied", toolCallId: string, } | { "type": "tool-output-available", toolCallId: string, output: Json, } | { "type": "data-payload", id: string, data: Json, } | { "type": "data-proposal", id: string, data: Json, transient: boolean, } | { "type": "data-started", id: string, data: Json, } | { "type": "data-inspect", data: Inspection, transient: boolean, } | { "type": "error", errorText: string, code: Code, } | { "type": "finish-step" } | { "type": "finish", finishReason: FinishReason, messageMetadata?: ReplyMetadata, };

/**
 * The `clock` key of a request.
 */
export type Clock = {
/**
 * RFC 3339, with the person's offset.
 */
now: string, timeZone?: string, locale?: string,
/**
 * The days that the person's message names. A weekday is there twice: the last one and the coming one.
 */
days?: Array<NamedDay>, };

/**
 * Names a failure. A name never changes its meaning, but more may be added.
 */
export type Code = "after-action" | "bad-request" | "busy" | "cut-off" | "declined" | "disconnected" | "forbidden" | "interrupted" | "limit" | "model-denied" | "model-rejected" | "no-answer" | "not-found" | "stalled" | "superseded" | "too-large" | "too-long" | "unauthorized" | "unavailable" | "unknown-catalog";

/**
 * What an approval's card shows beside the call's input.
 */
export type Descriptor = { title: string | null, caution?: Caution, };

/**
 * The body of `POST /api/feedback`.
 */
export type Feedback = {
/**
 * The id of the person's message that began the turn.
 */
turn: string, rating: Rating, reason?: FeedbackReason, };

/**
 * One of a few, so that the log holds no words of the person's.
 */
export type FeedbackReason = "wrong" | "not-done" | "unsafe" | "other";

export type Filters = { schema: Json, values?: Json, };

export type FinishReason = "stop" | "length" | "tool-calls" | "error";

/**
 * The `handled` key of a result, or of a call's part: what only the page knows of how it went.
 */
export type Handled = {
/**
 * The person said yes on a card.
 */
isConfirmed?: boolean,
/**
 * It changes nothing that is saved.
 */
isHarmless?: boolean, };

export type InspectedCall = {
/**
 * The name and the arguments as the model wrote them.
 */
sent: string, name: string, input: Json, isMended: boolean, rejection: string | null, };

/**
 * In no provider's terms, and with files named and left out.
 */
export type InspectedRequest = { system: Array<string>, messages: Array<string>, tools: Array<Json>, };

/**
 * One request to the model, and what came of it.
 */
export type Inspection = { step: number, request: InspectedRequest, inputTokens: number, cachedTokens: number, outputTokens: number, calls: Array<InspectedCall>,
/**
 * Why there was no whole response.
 */
fault: string | null, };

/**
 * JSON of the app's own, kept as text so that no depth of nesting can make a checkpoint unreadable.
 */
export type Json = unknown;

export type NamedDay = {
/**
 * The word in the message.
 */
name: string,
/**
 * Days from today.
 */
offset: number, };

/**
 * lendhand's own frames to the browser. The stock hooks ignore them.
 */
export type Notice = { "type": "lendhand_warning", message: string, } | { "type": "lendhand_catalog_request", hash: string, } | { "type": "lendhand_expired", id: string, } | { "type": "lendhand_renew", ms: number, } | { "type": "lendhand_inspect", step: Inspection, } | { "type": "lendhand_thread", id: string, thread: Thread | null, };

export type Outcome = "completed" | "error" | "aborted" | "recovering";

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

export type Published = { v: number, catalog?: CatalogRef, view?: View,
/**
 * In a request that continues a turn whose calls have changed the page: the view that the turn began on.
 */
began?: View, payloads?: Array<PayloadShape>, };

/**
 * The data of a `data-ran` part: a tool that was run outside the turns that the messages hold.
 */
export type Ran = { name: string, input?: Json, items?: Array<RanItem>,
/**
 * How many there were, if more than `items` holds.
 */
total?: number,
/**
 * What it changed, as that was before.
 */
was?: Json,
/**
 * What came of it, in sentences.
 */
told?: string,
/**
 * It was not the person who ran it, but the assistant, in a turn that an edit has dropped.
 */
byAssistant?: boolean,
/**
 * It was started, and its outcome is not known.
 */
isUncertain?: boolean, };

export type RanItem = { label: string, kind?: string, id?: string, };

export type Rating = "up" | "down";

/**
 * The `metadata` of a reply.
 */
export type ReplyMetadata = { notes: Array<ReplyNote>, };

/**
 * A fact from code, to be shown under a reply that may say otherwise. More may be added.
 */
export type ReplyNote = "unchanged" | "only-opened" | "unsent" | "figures";

export type Response = { id: string, body: string, done: boolean, error?: boolean, replay?: boolean, replayComplete?: boolean, outcome?: Outcome,
/**
 * On the last frame of a stream that failed.
 */
code?: Code, };

/**
 * The data of a transient `data-proposal` chunk.
 */
export type RevisedProposal = { proposal: Json,
/**
 * The proposal as the reviser was given it.
 */
base?: Json, };

export type Route = {
/**
 * A segment that starts with `$` or `:` is a param.
 */
path: string, title: string, purpose: string, params?: Json, search?: Json,
/**
 * The schema of the filters that its page lends, where `search` does not hold them.
 */
filters?: Json,
/**
 * The fields that its page sorts by.
 */
sort?: Array<string>, makes?: Array<string>, starters?: Array<string>, };

export type ScreenQuery = { name: string, data?: Json, };

export type ServerFrame = { "type": "cf_agent_identity", name: string, agent: string, } | { "type": "cf_agent_use_chat_response" } & Response | { "type": "cf_agent_stream_resuming", id: string, probeId?: string, } | { "type": "cf_agent_stream_pending", probeId?: string, } | { "type": "cf_agent_stream_resume_none", reason: string, probeId?: string, } | { "type": "cf_agent_chat_clear" };

export type Sort = { fields: Array<string>, current?: Json, };

/**
 * A value in a call's input that came from a stranger's text.
 */
export type StrangerValue = { value: string, source: "page" | "file" | "result",
/**
 * The field, file or tool. Empty for a page of an earlier turn, which only the model's words recall.
 */
place: string,
/**
 * The text around it.
 */
excerpt: string, };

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

/**
 * Whether a thread has been put away.
 */
export type ThreadStatus = "regular" | "archived";

export type View = {
/**
 * A route's `path`.
 */
route: string, params?: Json, search?: Json, filters?: Filters, sort?: Sort, queries?: Array<ScreenQuery>, meta?: { [key in string]: Json },
/**
 * Routes beyond the catalog. An app that ever has some sends the key with every view.
 */
routes?: Array<Route>,
/**
 * Places that can be opened from here, and that the queries show. The same goes for this key.
 */
addresses?: Array<Address>,
/**
 * What the app makes of the person's last message. It is no part of the page.
 */
hint?: string, };
