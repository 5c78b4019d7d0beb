import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

export default defineConfig({
  plugins: [react()],
  clearScreen: false,
  server: {
    proxy: { "/agents": { target: process.env.WORKER_URL ?? "http://127.0.0.1:8787", ws: true } },
  },
});
