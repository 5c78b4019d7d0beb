// The floor: passes text on, one frame a delta, and checks and stores nothing.

export class Chat {
  constructor(state, env) {
    Object.assign(this, { state, env });
  }

  fetch() {
    const [client, server] = Object.values(new WebSocketPair());
    this.state.acceptWebSocket(server);
    return new Response(null, { status: 101, webSocket: client });
  }

  async webSocketMessage(socket, text) {
    const { id, init } = JSON.parse(text);
    const { messages, clientTools } = JSON.parse(init.body);
    const send = (body, done = false) =>
      socket.send(JSON.stringify({ type: "cf_agent_use_chat_response", id, body, done }));
    const response = await fetch(`${this.env.MODEL_BASE_URL}/chat/completions`, {
      method: "POST",
      body: JSON.stringify({
        messages: messages.map(({ role, parts }) => ({
          role,
          content: parts.map((part) => part.text).join(""),
        })),
        tools: clientTools?.map((tool) => ({ type: "function", function: tool })),
      }),
    });
    const decoder = new TextDecoder();
    let rest = "";
    for await (const bytes of response.body) {
      const events = (rest + decoder.decode(bytes, { stream: true })).split("\n\n");
      rest = events.pop();
      for (const event of events.filter((event) => event.startsWith("data: {"))) {
        const delta = JSON.parse(event.slice(6)).choices[0].delta.content;
        if (delta) send(JSON.stringify({ type: "text-delta", id: "0", delta }));
      }
    }
    send("", true);
  }

  webSocketClose(socket) {
    socket.close();
  }
}

export class ThreadHub {}

export default { fetch: (request, env) => env.Chat.getByName(new URL(request.url).pathname).fetch(request) };
