import Entrypoint from "./build/index.js";

export { Chat, ThreadHub } from "./build/index.js";

// workers-rs exports a class, which another Worker could not call as it does a handler.
export default { fetch: (request, env, context) => new Entrypoint(context, env).fetch(request) };
