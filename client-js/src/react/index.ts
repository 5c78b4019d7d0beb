export { AppProvider, useStarters } from "./app.tsx";
export { type ChatOptions, type ChatTool, useLendhandChat } from "./chat.ts";
export { PayloadCard, useDraft, useRevised } from "./made.tsx";
export { type Command, useAction, useActions, useFilters, usePublishMeta, useSort } from "./publish.ts";
