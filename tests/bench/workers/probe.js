// Wraps any contender to count the rows it writes and to read its wasm memory. It is never in a timed run.

import { memories } from "./watch-wasm.js";
// A blank line keeps that import first, ahead of the module that it watches.

import * as contender from "contender";

const cursors = [];
let otherWrites = 0;

function counted(Class) {
  return new Proxy(Class, {
    construct(_, [state, env]) {
      const { storage } = state;
      const exec = storage.sql.exec.bind(storage.sql);
      storage.sql.exec = (...args) => cursors[cursors.push(exec(...args)) - 1];
      // Each of these is billed as a row.
      for (const name of ["setAlarm", "deleteAlarm", "put", "delete"]) {
        const write = storage[name].bind(storage);
        storage[name] = (...args) => {
          otherWrites++;
          return write(...args);
        };
      }
      return new Class(state, env);
    },
  });
}

export const Chat = counted(contender.Chat);
export const ThreadHub = counted(contender.ThreadHub);

export default {
  fetch(request, env, context) {
    if (request.url.endsWith("/probe")) {
      const rows = cursors.splice(0).reduce((sum, cursor) => sum + cursor.rowsWritten, otherWrites);
      otherWrites = 0;
      return Response.json({ rows, wasmBytes: memories.at(-1)?.buffer.byteLength });
    }
    const Entry = contender.default;
    return typeof Entry === "function" ? new Entry(context, env).fetch(request) : Entry.fetch(request, env);
  },
};
