// What lendhand-panel.js is built from: the panel, and the core for a page that makes its own client.

export * from "../index.ts";
export * from "./index.ts";
