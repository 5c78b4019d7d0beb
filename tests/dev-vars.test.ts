import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { readSettings } from "../scripts/lib/settings.ts";
import { folder } from "./install/outside.ts";

test.for(["\n", "\r\n", "\r"])(
  "the scripts read a .dev.vars whose lines end in %j",
  (end, { onTestFinished }) => {
    const home = folder(onTestFinished, {
      vars: ["# A remark", "AUTH=none", 'MODEL_NAME="small"', ""].join(end),
    });
    vi.stubEnv("DEV_VARS", join(home, "vars"));
    onTestFinished(() => void vi.unstubAllEnvs());
    expect(readSettings().settings).toEqual({ AUTH: "none", MODEL_NAME: "small" });
  },
);
