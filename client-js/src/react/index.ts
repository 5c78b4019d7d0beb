export { type ChatOptions, type ChatTool, useLendhandChat } from "./chat.ts";
