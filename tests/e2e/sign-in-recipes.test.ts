// The recipes of docs/sign-in.md, with tokens of each provider's shape and a key set on loopback.

import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { exportJWK, generateKeyPair, SignJWT } from "jose";
import { expect, type TestContext } from "vitest";
import { say, test, userMessage } from "./support/index.ts";
import type { Rig } from "./support/rig.ts";
import { serve } from "./support/site.ts";
import { ROOT } from "./support/stage.ts";

const manual = readFileSync(join(ROOT, "docs/sign-in.md"), "utf8");
const groups = Array.from({ length: 200 }, () => randomUUID());

/** Less `sub` and `exp`. The first claim is the one that names the app. */
const CLAIMS: Record<string, object> = {
  Clerk: { azp: "https://app.example.com", iss: "https://clerk.example.com", sid: "sess_1" },
  Auth0: {
    aud: ["https://assistant.example.com", "https://TENANT.auth0.com/userinfo"],
    iss: "https://TENANT.auth0.com/",
    azp: "client",
  },
  Supabase: { aud: "authenticated", iss: "https://PROJECT.supabase.co/auth/v1", role: "authenticated" },
  Firebase: { aud: "PROJECT", iss: "https://securetoken.google.com/PROJECT", auth_time: 1 },
  Cognito: {
    client_id: "APP_CLIENT_ID",
    iss: "https://cognito-idp.REGION.amazonaws.com/POOL_ID",
    token_use: "access",
  },
  Entra: {
    aud: "API_CLIENT_ID",
    iss: "https://login.microsoftonline.com/TENANT_ID/v2.0",
    azp: "spa",
    name: "Łucja 李",
    groups,
  },
  "Cloudflare Access": { aud: ["AUD_TAG"], iss: "https://TEAM.cloudflareaccess.com", type: "app" },
};

async function provider(
  name: string,
  rig: Rig,
  onTestFinished: TestContext["onTestFinished"],
  more: object = {},
) {
  const recipe = manual.split(`### ${name}\n`)[1]?.split("###")[0] ?? "";
  const vars = Object.fromEntries(
    [...recipe.matchAll(/^(AUTH_\w+) = "(.*)"/gm)].map(([, key, value]) => [key, value]),
  );
  const alg = name === "Supabase" ? "ES256" : "RS256";
  const { publicKey, privateKey } = await generateKeyPair(alg);
  const keys = [{ ...(await exportJWK(publicKey)), kid: "k", use: "sig" }];
  const site = await serve((_, response) => response.end(JSON.stringify({ keys })));
  onTestFinished(site.close);
  const worker = await rig.ownWorker({ AUTH: "jwt", ...vars, AUTH_JWKS_URL: site.url, ...more });
  const sign = (claims: object = {}) =>
    new SignJWT({ ...CLAIMS[name], sub: "u1", ...claims })
      .setExpirationTime("5m")
      .setProtectedHeader({ alg, kid: "k" })
      .sign(privateKey);
  const status = async (headers: Record<string, string>) =>
    (await worker.fetch("/agents/chat/t/get-messages", { headers })).status;
  return { sign, status };
}

test.concurrent.for(Object.keys(CLAIMS))(
  "%s: its token has a turn, and another app's is refused",
  async (name, { rig, onTestFinished }) => {
    const { sign, status } = await provider(name, rig, onTestFinished);
    const socket = await rig.socket({ query: { token: await sign() } });
    socket.request({ messages: [userMessage(rig.script(say("Hi.")).opening())] });
    await socket.frames.end();
    const others = [
      await sign({ [Object.keys(CLAIMS[name] ?? {})[0] ?? ""]: "other" }),
      await sign({ iss: "https://other.test" }),
    ];
    const statuses = await Promise.all(others.map((token) => status({ authorization: `Bearer ${token}` })));
    expect([socket.frames.text, statuses]).toEqual(["Hi.", [401, 401]]);
  },
);

test.concurrent("Access's header signs a person in, but not from just any site", async ({
  rig,
  onTestFinished,
}) => {
  const { sign, status } = await provider("Cloudflare Access", rig, onTestFinished, { ALLOWED_ORIGINS: "*" });
  const header = { "cf-access-jwt-assertion": await sign() };
  expect([await status(header), await status({ ...header, origin: "https://any.test" })]).toEqual([200, 401]);
});

test.concurrent("azp does not stand in for an aud that names another app", async ({
  rig,
  onTestFinished,
}) => {
  const { sign, status } = await provider("Clerk", rig, onTestFinished);
  expect(await status({ authorization: `Bearer ${await sign({ aud: "other" })}` })).toBe(401);
});

test.concurrent("a key set needs an audience, and a shared one an issuer too", async ({
  rig,
  onTestFinished,
}) => {
  const { sign, status } = await provider("Auth0", rig, onTestFinished, { AUTH_AUDIENCE: "" });
  expect(await status({ authorization: `Bearer ${await sign()}` })).toBe(503);
  for (const [vars, fault] of [
    [
      { AUTH_JWKS_URL: "https://issuer.test/keys", AUTH_ISSUER: "https://issuer.test" },
      "needs AUTH_AUDIENCE",
    ],
    [{ AUTH_JWT_SECRET: "secret" }, "AUTH_JWT_SECRET must have at least 32"],
  ] as const) {
    const health = await (await rig.ownWorker({ AUTH: "jwt", ...vars })).fetch("/health");
    expect([health.status, await health.text()]).toEqual([503, expect.stringContaining(fault)]);
  }
  for (const [AUTH_JWKS_URL] of manual.matchAll(
    /https:\/\/(www\.googleapis|login\.microsoftonline)[^"]*(keys|gserviceaccount\.com)(?=")/g,
  )) {
    const health = await (await rig.ownWorker({ AUTH: "jwt", AUTH_JWKS_URL, AUTH_AUDIENCE: "app" })).fetch(
      "/health",
    );
    expect([health.status, await health.text()]).toEqual([503, expect.stringContaining("all its tenants")]);
  }
});

test.concurrent("a Cognito pool may issue under either of its names, and AUTH_ISSUER may be a list", async ({
  rig,
  onTestFinished,
}) => {
  const AUTH_ISSUER = "https://cognito-idp.REGION.amazonaws.com/POOL_ID, https://old.test/";
  const { sign, status } = await provider("Cognito", rig, onTestFinished, { AUTH_ISSUER });
  const updated = "https://issuer-cognito-idp.REGION.amazonaws.com";
  const statuses = [`${updated}/POOL_ID`, "https://old.test", `${updated}/OTHER_POOL`].map(async (iss) =>
    status({ authorization: `Bearer ${await sign({ iss })}` }),
  );
  expect(await Promise.all(statuses)).toEqual([200, 200, 401]);
});
