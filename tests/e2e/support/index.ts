export { textOf } from "./chat.ts";
export { eventually } from "./eventually.ts";
export { openHost } from "./host.ts";
export { API_KEY, test } from "./rig.ts";
export { userMessage } from "./socket.ts";
export { call, cutOff, delay, hold, httpError, raw, say, think } from "./steps.ts";
export { JWT_VARS, tokenFor } from "./tokens.ts";
