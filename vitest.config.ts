import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["tests/**/*.test.ts"],
    // Files in one process share Chromium and the page bundle. Each file has a Worker of its own.
    isolate: false,
    maxWorkers: 2,
    env: { TZ: "UTC" },
    maxConcurrency: 4,
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});
