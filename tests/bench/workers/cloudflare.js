// Cloudflare's agent, as small as it can be while taking `system` and lent tools.

import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { AIChatAgent, createToolsFromClientSchemas } from "@cloudflare/ai-chat";
import { routeAgentRequest } from "agents";
import { convertToModelMessages, streamText } from "ai";

export class Chat extends AIChatAgent {
  async onChatMessage(_, { body, clientTools, abortSignal }) {
    return streamText({
      model: createOpenAICompatible({ name: "bench", baseURL: this.env.MODEL_BASE_URL })(this.env.MODEL_NAME),
      instructions: body?.system,
      messages: await convertToModelMessages(this.messages),
      tools: createToolsFromClientSchemas(clientTools),
      abortSignal,
    }).toUIMessageStreamResponse();
  }
}

export class ThreadHub {}

export default { fetch: (request, env) => routeAgentRequest(request, env) };
