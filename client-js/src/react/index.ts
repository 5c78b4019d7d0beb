export { AppProvider, useStarters } from "./app.tsx";
export { type ChatOptions, type ChatTool, useLendhandChat } from "./chat.ts";
export { type Command, useAction, useActions, useFilters, usePublishMeta, useSort } from "./publish.ts";
