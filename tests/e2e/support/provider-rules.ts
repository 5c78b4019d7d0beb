// What real Chat Completions providers refuse with a 400.

export type ModelMessage = {
  role: string;
  content?: string | ({ type: string } & Record<string, unknown>)[] | null;
  tool_calls?: { id: string; type: string; function: { name: string; arguments: string } }[];
  tool_call_id?: string;
};

export type ModelTool = {
  type: string;
  function: { name: string; description?: string; parameters?: Record<string, unknown> };
};

export type ModelBody = {
  model: string;
  stream?: boolean;
  messages: ModelMessage[];
  tools?: ModelTool[];
  tool_choice?: unknown;
};

const TOOL_NAME = /^[A-Za-z_][A-Za-z0-9_-]{0,63}$/;
const ROLES = ["system", "developer", "user", "assistant", "tool"];

export function violationsIn(body: ModelBody): string[] {
  if (!Array.isArray(body.messages) || body.messages.length === 0) return ["there are no messages"];
  return [...inSettings(body), ...inTools(body), ...inMessages(body.messages), ...inPairing(body.messages)];
}

function* inSettings(body: ModelBody) {
  if (!body.model) yield "no model is named";
  if (body.stream !== true) yield "stream is not true";
  if (body.tool_choice !== undefined && !body.tools) yield "tool_choice is set without tools";
}

function* inTools({ tools }: ModelBody) {
  if (tools === undefined) return;
  if (!Array.isArray(tools) || tools.length === 0) {
    yield "tools is present but lists nothing";
    return;
  }
  const names = new Set<string>();
  for (const { type, function: tool } of tools) {
    if (type !== "function") yield `tool ${tool.name} is not of type function`;
    if (!isToolName(tool.name)) yield `tool name ${JSON.stringify(tool.name)} is not allowed`;
    if (names.has(tool.name)) yield `tool ${tool.name} is listed twice`;
    if (tool.parameters?.type !== "object") yield `the schema of ${tool.name} is not an object at its root`;
    names.add(tool.name);
  }
}

function* inMessages(messages: ModelMessage[]) {
  for (const { role, content, tool_calls: calls } of messages) {
    if (!ROLES.includes(role)) yield `role ${role} is unknown`;
    if (calls?.length === 0) yield "tool_calls is empty";
    if (role === "tool" ? content == null : !content?.length && !calls) yield `a ${role} message is empty`;
    if (role !== "user" && Array.isArray(content) && content.some((part) => part.type !== "text")) {
      yield `a ${role} message holds something other than text`;
    }
    for (const { id, function: called } of calls ?? []) {
      if (!isToolName(called.name)) yield `call ${id} has the name ${JSON.stringify(called.name)}`;
      if (!isJsonObject(called.arguments)) yield `the arguments of call ${id} are not a JSON object`;
    }
  }
}

function* inPairing(messages: ModelMessage[]) {
  const seen = new Set<string>();
  const open = new Set<string>();
  for (const message of [...messages, { role: "end" }]) {
    if (message.role === "tool") {
      if (!open.delete(message.tool_call_id ?? ""))
        yield `result ${message.tool_call_id} answers no open call`;
      continue;
    }
    for (const id of open) yield `call ${id} has no result`;
    open.clear();
    for (const { id } of message.tool_calls ?? []) {
      if (!id) yield "a call has no id";
      if (seen.has(id)) yield `call id ${id} is repeated`;
      seen.add(id);
      open.add(id);
    }
  }
}

function isToolName(name: unknown): boolean {
  return typeof name === "string" && TOOL_NAME.test(name);
}

function isJsonObject(text: string): boolean {
  try {
    const value: unknown = JSON.parse(text);
    return typeof value === "object" && value !== null && !Array.isArray(value);
  } catch {
    return false;
  }
}
