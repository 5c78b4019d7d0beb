// The line that code puts after a message, to lead a small model to the right call.

import { expect } from "vitest";
import { asksHow } from "../../client-js/src/lending/help/cues.ts";
import { say, test } from "./support/index.ts";
import { openLent, siteOf } from "./support/lent-page.ts";
import type { Context } from "./support/panel.ts";

const row = (name: string, days: number) =>
  `<tr><td><a href="/books/${days}">${name}</a><td>${days}<td><button>Take back</button>`;
const PAGE = `<a href="/">Loans</a> <a href="/new">New loan</a>
  <table><tr><th>Book<th>Days<th>${row("Kim", 3)}${row("Emma", 4)}</table>
  <form><label>Remark <input name="remark"></label><button>Add remark</button></form>`;

async function lineAfter(context: Context, message: string, attributes?: string) {
  const tab = await openLent(context, siteOf({ "*": PAGE }, attributes));
  const script = context.rig.script(say("Well."));
  await tab.say(message.endsWith("?") ? `${script.opening(message)}?` : script.opening(message));
  return (await script.request(0)).texts("user").at(-1)?.split("\n").at(-1);
}

test.concurrent.for([
  ["take Emma back", /^\(The page has the button "Take back: Emma"\./],
  ["Add a remark that it is torn", /call fill-form first, and press "Add remark" after that/],
  ["Start a new loan", /^\(The link "New loan" opens "\/new"\./],
  ["Take Ulysses back", /^\(To enter or choose values/],
  ["Take back Kim and Emma", /^\(To enter or choose values/],
  ["When did we take Emma back?", /^\(If this asks you/],
  ["How many days do the books add up to?", /^\(Call query for this, with "get": "sum of Days"/],
] as const)("a lent page's first message: %s", async ([message, line], { rig, onTestFinished }) => {
  expect(await lineAfter({ rig, onTestFinished }, message)).toMatch(line);
});

test.concurrent("a question on how the app works is led to its help, if it has any", async ({
  rig,
  onTestFinished,
}) => {
  const asked = (attributes?: string) =>
    lineAfter({ rig, onTestFinished }, "How many books can a reader have?", attributes);
  expect(await asked('lend-page help="/llms.txt"')).toMatch(/^\(Call search for this/);
  expect(await asked()).not.toContain("search");
});

test("questions on how things work are told from requests and from questions on records", () => {
  const how = [
    "how do i export",
    "What does overdue mean?",
    "How is a fine calculated?",
    "¿Cómo puedo exportar?",
    "Wie ändere ich mein Passwort?",
    "Comment exporter la liste ?",
    "どうやってエクスポートしますか",
  ];
  const others = [
    "How many loans are late?",
    "Can you show me the late ones?",
    "Can I see the late ones?",
    "Is there a late loan?",
    "What does Kim cost?",
    "Comment on this loan: torn",
    "Comment later please",
  ];
  expect([how.filter((one) => !asksHow(one)), others.filter(asksHow)]).toEqual([[], []]);
});
