// Turns a wrangler configuration into a folder that bare workerd can serve, with no build step and no
// `.dev.vars`. The Worker's outbound requests can reach loopback only, so a test never needs a network.

import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, dirname, join, resolve } from "node:path";

export const ROOT = resolve(import.meta.dirname, "../../..");

/** An `undefined` value leaves the variable unset, and `service:HOST:PORT` makes it a service binding, or for `AI` workerd's own Workers AI binding over that service. */
export type Vars = Record<string, string | undefined>;

export type WorkerOptions = {
  vars: Vars;
  /** A wrangler configuration, relative to the repository. The default is the stock Worker's. */
  config?: string;
  /** JavaScript that runs before the Worker's own, to stand in for what local workerd lacks. */
  prelude?: string;
};

const wrangler: typeof import("wrangler") = createRequire(import.meta.url)("wrangler");
const quote = (value: unknown) => JSON.stringify(value);

/** Writes `config.capnp` and a copy of the build. Each class will keep its objects in `data/<class>`. */
export function stage(folder: string, { vars, config, prelude }: WorkerOptions) {
  const path = resolve(ROOT, config ?? "wrangler.toml");
  const { rawConfig } = wrangler.experimental_readRawConfig({ config: path });
  const main = resolve(dirname(path), rawConfig.main ?? "");
  const build = (!config && process.env.LENDHAND_BUILD) || dirname(main);
  const entry = basename(main);
  if (!existsSync(join(build, entry))) {
    throw new Error(`There is no built Worker in ${build}. Run scripts/build first.`);
  }
  cpSync(build, join(folder, "build"), { recursive: true, dereference: true });
  if (prelude)
    writeFileSync(join(folder, "build", entry), prelude + readFileSync(join(build, entry), "utf8"));
  mkdirSync(join(folder, "data"));

  const module = (kind: string, name: string) => `(name = "${name}", ${kind} = embed "build/${name}")`;
  const wasm = readdirSync(join(folder, "build")).filter((name) => name.endsWith(".wasm"));
  const objects = rawConfig.durable_objects?.bindings ?? [];
  const settings = Object.entries({ ...rawConfig.vars, ...vars }).filter(([, value]) => value !== undefined);
  const addressIn = (value: unknown) => /^service:(.+)/.exec(String(value))?.[1];
  const services = settings
    .filter(([, value]) => addressIn(value))
    .map(([name, value]) => `(name = "${name}", external = (address = "${addressIn(value)}", http = ())),`);
  const bound = (name: string) =>
    name === "AI"
      ? `wrapped = (moduleName = "cloudflare-internal:ai-api", innerBindings = [(name = "fetcher", service = "AI")])`
      : `service = "${name}"`;
  const bindings = [
    ...objects.map(({ name, class_name }) => `(name = "${name}", durableObjectNamespace = "${class_name}")`),
    ...settings.map(
      ([name, value]) =>
        `(name = "${name}", ${addressIn(value) ? bound(name) : `json = ${quote(quote(value))}`})`,
    ),
  ];
  const namespaces = objects.map(
    ({ class_name }) => `(className = "${class_name}", uniqueKey = "${class_name}", enableSql = true)`,
  );
  writeFileSync(
    join(folder, "config.capnp"),
    `using Workerd = import "/workerd/workerd.capnp";
    const config :Workerd.Config = (
      sockets = [(name = "http", http = (), service = "main")],
      services = [
        (name = "internet", network = (allow = ["local"])),
        ${services.join("")}
        (name = "data", disk = (path = "data", writable = true)),
        (name = "main", worker = (
          modules = [${[module("esModule", entry), ...wasm.map((name) => module("wasm", name))]}],
          compatibilityDate = ${quote(rawConfig.compatibility_date)},
          compatibilityFlags = ${quote(rawConfig.compatibility_flags ?? [])},
          bindings = [${bindings}],
          durableObjectNamespaces = [${namespaces}],
          durableObjectStorage = (localDisk = "data"),
        )),
      ],
    );`,
  );
}
