import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

const worker = { target: process.env.WORKER_URL ?? "http://127.0.0.1:8787", ws: true };

export default defineConfig({
  plugins: [react()],
  clearScreen: false,
  // Resolves "lendhand" to its source in this repository. A host installs the package instead.
  resolve: { tsconfigPaths: true },
  server: { proxy: { "/agents": worker, "/api": worker } },
});
