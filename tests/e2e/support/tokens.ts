import { SignJWT } from "jose";

export const SECRET = "a-test-secret-that-guards-nothing-at-all";

export const JWT_VARS = {
  AUTH: "jwt",
  AUTH_JWT_SECRET: SECRET,
  AUTH_ISSUER: "https://issuer.test",
  AUTH_AUDIENCE: "assistant",
};

export function claimsFor(sub: string, seconds = 600) {
  return { sub, iss: "https://issuer.test", aud: "assistant", exp: Date.now() / 1000 + seconds };
}

export function sign(claims: object, secret = SECRET): Promise<string> {
  return new SignJWT({ ...claims }).setProtectedHeader({ alg: "HS256" }).sign(Buffer.from(secret));
}

export const tokenFor = (sub: string, seconds?: number) => sign(claimsFor(sub, seconds));
