export { default } from "../orders/vite.config.ts";
