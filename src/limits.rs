//! Every fixed bound, in one place. `docs/limits.md` explains them to hosts.

const KIB: usize = 1024;
const MIB: usize = 1024 * KIB;

/// Bytes in one frame or HTTP body. A request holds the whole conversation.
pub const FRAME_BYTES: usize = 16 * MIB;
/// Bytes in a request id, tab id, thread name or tool name.
pub const NAME_BYTES: usize = 200;
/// Tools offered to the model in one step; the lowest cap among providers.
pub const TOOLS: usize = 128;
/// Bytes in one tool's schema.
pub const SCHEMA_BYTES: usize = 256 * KIB;
/// Subschemas entered one inside another, references included.
pub const SCHEMA_DEPTH: usize = 160;
/// Pairs of subschema and value that checking one call may visit.
pub const SCHEMA_VISITS: usize = 200_000;
/// Backtracking steps for one match of a pattern with look-around or back-references.
pub const PATTERN_STEPS: usize = 100_000;
/// Patterns in one schema.
pub const PATTERNS: usize = 256;
/// Bytes in one compiled pattern.
pub const PATTERN_BYTES: usize = 2 * MIB;
/// Bytes in one call's arguments.
pub const ARGUMENT_BYTES: usize = 256 * KIB;
/// Nesting in one call's arguments.
pub const ARGUMENT_DEPTH: usize = 48;
/// Calls in one step.
pub const CALLS: usize = 32;
/// Server calls of one step that run at once.
pub const CALLS_AT_ONCE: usize = 6;
/// Bytes of memory that the results of calls which ran side by side may take.
pub const STEP_RESULT_BYTES: usize = 8 * MIB;
/// Steps with a rejected call, and failed server calls, before tools are withdrawn.
pub const STRIKES: u32 = 3;
/// Empty replies in a row before tools are withdrawn.
pub const EMPTY_REPLIES: u32 = 2;
/// For how many idle timeouts a provider's keep-alives alone can hold a response open.
pub const KEEP_ALIVE_TIMEOUTS: u64 = 10;
/// Characters of a result that the model sees during its turn.
pub const RESULT_CHARS: usize = 100_000;
/// Characters of a result that the model sees in later turns.
pub const OLD_RESULT_CHARS: usize = 4_000;
/// Bytes in a result beyond which it may be stored cut, once its turn is over.
pub const LARGE_RESULT_BYTES: usize = 16 * KIB;
/// The types of file that every provider reads.
pub const FILE_TYPES: [&str; 5] = ["image/png", "image/jpeg", "image/gif", "image/webp", "application/pdf"];
/// Bytes of files that results may bring into one turn.
pub const TURN_FILE_BYTES: usize = 12 * MIB;
/// Bytes of the conversation's texts, and again of one turn's results, in which a call's values are looked for.
pub const EVIDENCE_BYTES: usize = 4 * MIB;
/// Bytes of text, reasoning and arguments in one model response.
pub const RESPONSE_BYTES: usize = 2 * MIB;
/// How long an open turn waits for the browser.
pub const TURN_EXPIRY_MS: u64 = 60 * 60 * 1000;
/// How long the outcome of a write waits to be told.
pub const WRITE_EXPIRY_MS: u64 = 30 * 24 * 60 * 60 * 1000;
/// Writes of one user that are remembered, for as long, so that their messages do not start them again.
pub const STARTED_WRITES: usize = 512;
/// Writes of one thread that wait to be told.
pub const UNTOLD_WRITES: usize = 64;
/// Bytes in those writes.
pub const UNTOLD_BYTES: usize = 4 * MIB;
/// Tabs of one thread whose last reply is held for a reconnect.
pub const LAST_REPLIES: usize = 8;
/// Bytes in a transcript beyond which its large results are cut, oldest first.
pub const TRANSCRIPT_RESULT_BYTES: usize = 10 * MIB;
/// Messages taken out of a transcript whose ids are kept, for browsers that still hold them.
pub const REMOVED_IDS: usize = 500;
/// Bytes in a sign-in token. A socket's goes in its URL, which the platform holds to 16 KB.
pub const TOKEN_BYTES: usize = 15 * KIB;
/// Bytes in one frame to a hub.
pub const HUB_FRAME_BYTES: usize = 256 * KIB;
/// Characters in a title that a person gives.
pub const TITLE_CHARS: usize = 200;
/// Threads in a page of the list, unless the caller says otherwise.
pub const PAGE: usize = 50;
/// The most that a caller can ask for.
pub const LARGEST_PAGE: usize = 200;
/// Bytes under a request's `app` key.
pub const APP_BYTES: usize = 2 * MIB;
/// Bytes in a catalog's routes.
pub const CATALOG_BYTES: usize = 256 * KIB;
/// Bytes of a page's description that the model sees.
pub const PAGE_CHARS: usize = 48_000;
/// Bytes of a generated value that the model is shown afterwards.
pub const MADE_BYTES: usize = 1_200;
/// Model requests to get one generated value right.
pub const ATTEMPTS: u32 = 3;
/// Fields to ground in one generated value.
pub const QUERY_FIELDS: usize = 32;
/// Kinds that can be generated.
pub const KINDS: usize = 128;
/// How long a host's tool, producer, grounder or reviser may take.
pub const HOOK_MS: u64 = 120_000;
/// Bytes in a backend's answer.
pub const BACKEND_BYTES: usize = 256 * KIB;
/// Servers in `MCP_SERVERS`.
pub const MCP_SERVERS: usize = 16;
/// Bytes in an MCP server's answer, and in all the pages of its list of tools.
pub const MCP_BYTES: usize = 4 * MIB;
/// Pages in that list.
pub const MCP_PAGES: usize = 64;
/// How long a server has to list its tools.
pub const MCP_LIST_MS: u64 = 5_000;
/// How long an MCP call that only reads may take. One that writes has [`HOOK_MS`].
pub const MCP_READ_MS: u64 = 30_000;
/// Approvals that one user may have open over HTTP.
pub const OPEN_APPROVALS: usize = 256;
/// Routes that a view adds to the catalog, and again that a turn's results add.
pub const MORE_ROUTES: usize = 20;
/// Addresses of a view that can be opened.
pub const ADDRESSES: usize = 2_000;
/// Bytes in the page's report of a change.
pub const CHANGE_BYTES: usize = MIB;
/// Characters of a view's hint.
pub const HINT_CHARS: usize = 600;
