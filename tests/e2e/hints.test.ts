// The line that code puts after a message, to lead a small model to the right call.

import { expect } from "vitest";
import { asksHow } from "../../client-js/src/lending/help/cues.ts";
import { kennelApp } from "../../examples/kennel/server.ts";
import { call, say, test } from "./support/index.ts";
import { openLent, siteOf } from "./support/lent-page.ts";
import type { Context } from "./support/panel.ts";

const row = (name: string, days: number) =>
  `<tr><td><a href="/books/${days}">${name}</a><td>${days}<td><button>Take back</button>`;
const PAGE = `<a href="/">Loans</a> <a href="/new">New loan</a>
  <table><tr><th>Book<th>Days<th>${row("Kim", 3)}${row("Emma", 4)}</table>
  <form><label>Remark <input name="remark"></label><button>Add remark</button></form>
  <details><summary>Older loans</summary></details><form><input type="password"><button>Sign in</button></form>`;

async function lineAfter(context: Context, message: string, attributes?: string) {
  const script = context.rig.script(say("Well."));
  // In the message, the script's tag would be taken for a value.
  const tab = await openLent(context, siteOf({ "*": `${PAGE}<p>${script.tag}</p>` }, attributes));
  await tab.say(message);
  return (await script.request(0)).texts("user").at(-1)?.split("\n").at(-1);
}

test.concurrent.for([
  ["take Emma back", /^\(To do this, call press with "control": "Take back: Emma"\./],
  ["Add a remark that it is torn", /with any of "remark" that the request gives. Then press "Add remark"/],
  ["Take back Kim once you have told Ravi", /^\(Do first what else the request needs/],
  ['Add the remark "torn"', /such as the value "torn"/],
  ["Start a new loan", /^\(The link "New loan" opens "\/new"\./],
  ['Press the "Take back" button by Emma', /^\(To do this, call press with "control": "Take back: Emma"/],
  ["Unfold the older part, then take Kim back", /^\(To do this, call press with "control": "Older loans"/],
  ["Ring the reader and take Kim back", /^\(Make the call for the first step only: "Ring the reader"/],
  ["Find the short one and take Kim back", /^\(To do this, call press with "control": "Take back: Kim"/],
  ["Take Kim back and tell me", /^\(To do this, call press with "control": "Take back: Kim"/],
  ['Sign in with "hunter2"', /^\(You cannot type a password/],
  ["Take Ulysses back", /^\(To enter or choose values/],
  ["Take back Kim and Emma", /^\(To enter or choose values/],
  ["When did we take Emma back?", /^\(If this asks you/],
  ["How many days do the books add up to?", /^\(Call query for this, with "get": "sum of Days"/],
] as const)("a lent page's first message: %s", async ([message, line], { rig, onTestFinished }) => {
  expect(await lineAfter({ rig, onTestFinished }, message)).toMatch(line);
});

const [go, fill] = [
  call("press", { control: "Book a stay" }),
  call("fill-form", { dog: "Fig", arrives: "2031-04-07", leaves: "2031-04-10" }),
];

test.concurrent.for([
  ["Book Fig in from 7 to 10 April, and save it", true],
  ["Book Fig in from 7 to 10 April, but don't save it", false],
] as const)(
  "each step leads to the next, and a reply cannot claim a save: %s",
  async ([message, isLed], { rig, onTestFinished }) => {
    const tab = await openLent({ rig, onTestFinished }, kennelApp);
    const script = rig.script(go, fill, say("It is saved."));
    await tab.say(script.opening(message));
    await tab.sees("The form has not been submitted.");
    const [, opened, filled] = script.requests.map((request) => request.texts("tool").at(-1));
    expect(opened).toContain('Call fill-form for this, with any of "dog", "arrives", "leaves"');
    expect(filled?.includes('Call press for this, with "control": "Save booking"')).toBe(isLed);
  },
);

test.concurrent("a form that was only partly filled in is not led to its button", async ({
  rig,
  onTestFinished,
}) => {
  const tab = await openLent({ rig, onTestFinished }, kennelApp, "/stays/new");
  const script = rig.script(call("fill-form", { dog: "Fig", arrives: "some day" }), say("When?"));
  await tab.say(script.opening("Book Fig in, and save it"));
  const result = (await script.request(1)).texts("tool").at(-1);
  expect(result).toContain("notFilled");
  expect(result).not.toContain("Call press");
});

test.concurrent.for([
  [
    "the page",
    { dog: "Fig", arrives: "2031-04-07", leaves: "03/04/2031" },
    /as 2031-03-04 or 2031-04-03.*not filled in as you asked/s,
  ],
  ["the gate", { dog: "Nobody", arrives: "2031-04-07" }, /not valid.*The form was not filled in/s],
] as const)(
  "a press that comes with a fill does not run if %s refuses a value",
  async ([, values, told], { rig, onTestFinished }) => {
    const tab = await openLent({ rig, onTestFinished }, kennelApp, "/stays/new");
    const script = rig.script(
      [call("fill-form", values), call("press", { control: "Save booking" })],
      say("Which?"),
    );
    await tab.say(script.opening("Book it, and save it"));
    await tab.sees("Which?");
    expect((await script.request(1)).texts("tool").join("\n")).toMatch(told);
  },
);

test.concurrent("nothing is urged after a press that has acted", async ({ rig, onTestFinished }) => {
  const tab = await openLent({ rig, onTestFinished }, kennelApp, "/dogs/2");
  const script = rig.script(
    call("fill-form", { note: "Shy" }),
    call("press", { control: "Add note" }),
    say("Added."),
  );
  await tab.say(script.opening("Add a note: Shy"));
  await tab.press("Confirm");
  await tab.sees("Added.");
  const results = script.requests[2]?.texts("tool") ?? [];
  expect(results.map((text) => text.includes("just the tool call"))).toEqual([true, false]);
  expect(await tab.page.getByText("has not been submitted").count()).toBe(0);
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
