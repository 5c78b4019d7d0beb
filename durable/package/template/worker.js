export { Chat, default, ThreadHub } from "lendhand-worker";
