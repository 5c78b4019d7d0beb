export { createLendhand, type Lendhand, type LendhandOptions } from "./client.ts";
export { StorageError } from "./conversations.ts";
export type { Thread, ThreadPage } from "./wire.ts";
