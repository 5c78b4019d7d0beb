// Generated from the server's types. To update it: LENDHAND_WRITE=1 cargo test -p lendhand typescript

/**
 * lendhand's own frames to the browser. The stock hooks ignore them.
 */
export type Notice = { "type": "lendhand_warning", message: string, } | { "type": "lendhand_thread", id: string, thread: Thread | null, };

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
