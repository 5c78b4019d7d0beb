import { expect, test } from "vitest";
import { screenOf } from "../client-js/src/app/screen.ts";

test("a long list is cut, says so, and leaves its total and other queries whole", () => {
  const rows = Array.from({ length: 100_000 }, (_, id) => ({ id, text: "x".repeat(20) }));
  const [list, small] = screenOf([
    { key: ["rows"], data: { rows, total: rows.length } },
    { key: ["me"], data: { name: "Ada" } },
  ]) as any[];
  expect(list.data.total).toBe(100_000);
  expect(list.data.rows.at(-1)).toBe(`(cut: ${100_001 - list.data.rows.length} more items)`);
  expect(small).toEqual({ name: '["me"]', data: { name: "Ada" } });
});

test("redaction reaches any depth, the key, and any letter case", () => {
  const data = { list: [new Map([["Email", "a@b.test"]])], when: new Date(0), big: 1n };
  expect(screenOf([{ key: [{ email: "a@b.test" }], data, redact: [" email"] }])).toEqual([
    {
      name: '[{"email":"(redacted)"}]',
      data: { list: [{ Email: "(redacted)" }], when: "1970-01-01T00:00:00.000Z", big: "1" },
    },
  ]);
});

test("any screen, circular ones included, is JSON of a bounded size", () => {
  let seed = 7;
  const random = (below: number) => {
    seed = (seed * 48_271) % 2_147_483_647;
    return seed % below;
  };
  for (let round = 0; round < 200; round++) {
    const pool: any[] = [null, 1.5, "\u0000".repeat(random(900)), "word", [], {}];
    for (let n = 0; n < 300; n++) {
      const holder = pool[4 + random(pool.length - 4)];
      holder[Array.isArray(holder) ? holder.length : `field${n}`] = pool[random(pool.length)];
      if (random(9) === 0) pool.push(random(2) ? [] : {});
    }
    const queries = Array.from({ length: 1 + random(40) }, (_, key) => ({
      key,
      data: pool[random(pool.length)],
    }));
    expect(JSON.stringify(screenOf(queries)).length).toBeLessThan(24_000);
  }
});
