// `fill-form` on a lent page, in Chromium.

import { expect } from "vitest";
import { eventually } from "./support/eventually.ts";
import { openForms } from "./support/forms.ts";
import { call, say, test } from "./support/index.ts";
import { panelScript, picture } from "./support/panel.ts";
import type { Rig } from "./support/rig.ts";
import { serve } from "./support/site.ts";

async function open(rig: Rig, html: string) {
  const tab = await openForms(rig, "bare-page.ts", "/");
  await tab.page.evaluate((html) => {
    Object.assign(globalThis, { effects: [] });
    document.getElementById("root")?.setHTMLUnsafe(html);
  }, html);
  const sent = () =>
    tab.page
      .locator("form")
      .first()
      .evaluate((form: any) => decodeURIComponent(`${new URLSearchParams(new FormData(form) as any)}`));
  return { ...tab, sent, effects: () => tab.page.evaluate("effects") };
}

const BOOKING = `<form method="post">
  <input type="hidden" name="csrf" value="SECRET-1">
  <label>Dog <input name="booking[dog]" required></label>
  <label>Starts on <input type="date" name="booking[starts_on]" required></label>
  <label>Run <select name="booking[run_id]" required>
    <option value="">Choose</option><option value="7">Garden</option><option value="8" disabled>Barn</option><option value="9">Loft</option>
  </select></label>
  <input type="hidden" name="booking[walks]" value="0">
  <label><input type="checkbox" name="booking[walks]" value="1"> Walks</label>
  <fieldset><legend>Food</legend>
    <label><input type="radio" name="food" value="d" checked> Dry</label><label><input type="radio" name="food" value="w"> Wet</label>
  </fieldset>
  <fieldset><legend>Tags</legend>
    <label><input type="checkbox" name="tags[]" value="shy"> Shy</label><label><input type="checkbox" name="tags[]" value="old"> Old</label>
  </fieldset>
  <p>Phones: <input name="phones[]"> <input name="phones[]"></p>
  <label>Nights <input type="number" name="nights" min="1" value="1"></label>
  <label>Total <input name="total" readonly value="30"></label>
  <button>Save</button>
</form>`;

test.concurrent("a server's form is described by its controls, filled in, marked and put back", async ({
  rig,
}) => {
  const { fields, fill, sent, marked, call, look } = await open(rig, BOOKING);
  expect(await fields()).toEqual({
    "booking[dog]": { type: "string", description: "Dog" },
    "booking[starts_on]": { type: "string", description: "Starts on, as 2031-03-04" },
    "booking[run_id]": { enum: ["Garden", "Loft", "7", "9"], description: "Run" },
    "booking[walks]": { type: "boolean", description: "Walks" },
    food: { enum: ["Dry", "Wet", "d", "w"], description: "Food" },
    "tags[]": { type: "array", items: { enum: ["Shy", "Old"] }, description: "Tags" },
    "phones[]": { type: "array", items: { type: "string" }, maxItems: 2, description: "Phones" },
    nights: { type: "number", description: "Nights" },
  });
  const start = await sent();
  const values = {
    "booking[starts_on]": "10 March 2031",
    "booking[run_id]": "9",
    "booking[walks]": true,
    food: "Wet",
  };
  expect(
    await fill({ ...values, "tags[]": ["Old"], "phones[]": ["1", "2"], nights: 0, total: "0" }),
  ).toMatchObject({
    asked: [],
    result: {
      readBack: { "booking[starts_on]": "2031-03-10", "booking[run_id]": "Loft" },
      notFilled: { total: "You may not set it." },
      errors: { nights: expect.stringContaining("1") },
      stillNeeded: ["booking[dog]"],
      saved: false,
    },
  });
  expect(await sent()).toBe(
    "csrf=SECRET-1&booking[dog]=&booking[starts_on]=2031-03-10&booking[run_id]=9&booking[walks]=0&booking[walks]=1&food=w&tags[]=old&phones[]=1&phones[]=2&nights=0&total=30",
  );
  expect([await marked(), (await look()).view.meta.form.values.food]).toEqual([10, "Wet"]);
  await call("undo-fill-form");
  expect([await sent(), await marked()]).toEqual([start, 0]);
});

test.concurrent("the person's typing wins, whether it came before the assistant was loaded or after it looked", async ({
  rig,
}) => {
  const { page, fill, look, marked, call } = await open(rig, BOOKING);
  await page.getByLabel("Dog").fill("Pickle");
  await look();
  await page.getByLabel("Nights").fill("4");
  expect(await fill({ "booking[dog]": "Rex", nights: 2, food: "Wet", "booking[walks]": true })).toMatchObject(
    {
      asked: ["Change what you entered?\nDog: “Pickle” → “Rex”"],
      result: { filled: ["booking[walks]", "food"], keptAsThePersonTyped: ["booking[dog]", "nights"] },
    },
  );
  await page.getByLabel("Dry").check();
  await eventually(async () => expect(await marked()).toBe(1));
  await page.getByLabel("Wet").check();
  await call("undo-fill-form");
  expect([await page.getByLabel("Wet").isChecked(), await page.getByLabel("Walks").isChecked()]).toEqual([
    true,
    false,
  ]);
});

test.concurrent("passwords, card numbers, files, and what is hidden or ignored are neither read nor filled", async ({
  rig,
}) => {
  const { look, fill, page } = await open(
    rig,
    `<form><input name="a" type="password" value="SECRET"><input name="b" autocomplete="cc-number" value="SECRET">
    <label>Card number <input name="c" value="SECRET"></label><input name="user[password]" value="SECRET"><input name="cvc" value="SECRET">
    <input name="d" type="file"><input name="e" type="hidden" value="SECRET"><input name="f" hidden value="SECRET">
    <input name="g" style="position: absolute; left: -9999px" value="SECRET"><p data-lendhand="ignore"><input name="h" value="SECRET"></p>
    <div contenteditable aria-label="i">Hi <b data-lendhand="ignore">SECRET</b></div>
    <input name="note" value="Paid with 4242 4242 4242 4242"><button>Save</button></form>`,
  );
  await look();
  await page.locator("[name=a]").evaluate((input: any) => (input.type = "text"));
  const seen = await look();
  expect(Object.keys(seen.specs["fill-form"].parameters.properties)).toEqual(["note"]);
  expect(JSON.stringify(seen)).not.toMatch(/SECRET|4242/);
  expect(await fill({ a: "x", b: "x", e: "x", h: "x" })).toMatchObject({ outcome: "failed" });
  expect(await page.locator("[name=a]").inputValue()).toBe("SECRET");
});

test.concurrent("several forms, bare controls, shadow roots, editable text and a dialog are each reached", async ({
  rig,
}) => {
  const { page, fields, fill, call, effects } = await open(
    rig,
    `<form><h2>Billing</h2><input name="email"><button>Save</button></form>
    <form><h2>News</h2><input name="email"><button>Join</button></form>
    <div><span>Nickname:</span> <input onblur="effects.push('left ' + this.value)" oninput="this.value = this.value.toUpperCase()">
      <x-field name="city"><template shadowrootmode="open"><label>City <input></label></template></x-field>
      <div contenteditable aria-label="Story"><b>Once</b></div>
      <input aria-label="Fixed" oninput="this.value = ''">
      <ul role="listbox" aria-label="Colour" onclick="for (const one of this.children) one.ariaSelected = one === event.target">
        <li role="option">Red</li><li role="option">Blue</li></ul>
      <button>Apply</button></div>
    <dialog><form method="dialog"><input name="email"><button>OK</button></form></dialog>`,
  );
  expect(Object.keys(await fields())).toEqual([
    "email (Billing)",
    "email (News)",
    "Nickname",
    "city",
    "Story",
    "Fixed",
    "Colour",
  ]);
  expect(
    await fill({
      "email (News)": "a@b.c",
      Nickname: "kim",
      city: "York",
      Story: "Twice",
      Fixed: "x",
      Colour: "Blue",
    }),
  ).toMatchObject({
    asked: [],
    result: {
      filled: ["email (News)", "Nickname", "city", "Story", "Colour"],
      readBack: { Nickname: "KIM" },
      notFilled: { Fixed: "It did not take the value, and holds null." },
    },
  });
  const emails = () => page.locator("[name=email]").evaluateAll((all) => all.map((one: any) => one.value));
  expect([await emails(), await page.getByLabel("City").inputValue(), await effects()]).toEqual([
    ["", "a@b.c", ""],
    "York",
    ["left KIM"],
  ]);
  await page.locator("dialog").evaluate((dialog: any) => dialog.showModal());
  expect(Object.keys(await fields())).toEqual(["email"]);
  await fill({ email: "d@e.f" });
  expect(await emails()).toEqual(["", "a@b.c", "d@e.f"]);
  await call("undo-fill-form");
  await page.keyboard.press("Escape");
  await fields();
  await call("undo-fill-form");
  expect([await emails(), await page.getByLabel("Story").innerHTML()]).toEqual([["", "", ""], "<b>Once</b>"]);
});

test.concurrent("a field that has taken the name of the one that the model saw is not filled", async ({
  rig,
}) => {
  const { page, look, fill } = await open(rig, '<form><input name="note"><button>Save</button></form>');
  await look();
  await page.locator("form").evaluate((form) => form.replaceWith(form.cloneNode(true)));
  expect((await fill({ note: "Hi" })).error).toContain("the page has changed");
});

test.concurrent("a control that may save as it changes asks first, and a form that submits itself is held back", async ({
  rig,
}) => {
  const { page, fill, effects, look, marked } = await open(
    rig,
    `<form onsubmit="effects.push('sent ' + this.state.value); return false">
      <select name="state"><option>open</option><option>shut</option></select><input name="note"><button>Save</button></form>
    <h2>Settings</h2><button role="switch" aria-checked="false" onclick="effects.push('mail'); this.ariaChecked = true">Mail</button>
    <h2>Dogs</h2><table><tr><th>Dog<th>Fed<th>
      <tr><td>Rex<td><input type="checkbox" aria-label="Fed" onclick="effects.push('rex')"><td><button>Remove</button>
      <tr><td>Pip<td><input type="checkbox" aria-label="Fed" onclick="effects.push('pip')"><td><button>Remove</button></table>`,
  );
  await page
    .locator("select")
    .evaluate((own: any) => own.addEventListener("change", () => own.form.requestSubmit()));
  expect(await fill({ Mail: true, "Fed (Pip)": true })).toMatchObject({
    outcome: "declined",
    asked: [expect.stringMatching(/^This page may save this at once.*\nMail: ☐ → ☑\nFed \(Pip\): ☐ → ☑$/)],
  });
  expect((await fill({ state: "shut", note: "Hi" })).result).toMatchObject({
    filled: ["note"],
    declinedByThePerson: ["state"],
  });
  expect([await effects(), await page.locator("select").inputValue()]).toEqual([[], "open"]);
  expect((await fill({ state: "shut", "Fed (Pip)": true }, true)).result).toEqual({
    filled: ["state", "Fed (Pip)"],
    appliedAtOnce: ["Fed (Pip)", "state"],
  });
  expect(await effects()).toEqual(["pip", "sent shut"]);
  await look();
  expect(await page.locator("select[data-lendhand-filled], td [data-lendhand-filled]").count()).toBe(0);
  expect(await marked()).toBeLessThan(2);
});

test.concurrent("Vue hears of each change, and what it put there itself is not taken for typing", async ({
  rig,
}) => {
  const { fill, held } = await openForms(rig, "bare-page.ts", "/?vue");
  const values = { title: "New", count: 3, isPublic: true, colour: "blue" };
  expect([(await fill(values)).asked, await held()]).toEqual([[], values]);
});

test.concurrent("React hears of each change, through the widgets of Radix, MUI and cmdk", async ({ rig }) => {
  const { page, fields, fill, held, call, look } = await openForms(rig, "widgets-page.tsx", "/?page");
  expect(Object.keys(await fields())).toEqual(
    "Plan news terms size Volume Branch home stops Work Visits note".split(" "),
  );
  const wanted = { news: true, terms: true, note: "Hi" };
  const chosen = { Plan: "Full", size: "Large", Volume: 7, Branch: "York", home: "Leeds", Work: "Leeds" };
  const { result, asked } = await fill({
    ...wanted,
    ...chosen,
    stops: ["Derby", "York"],
    Visits: ["York", "Derby"],
  });
  expect([result.notFilled, asked]).toEqual([undefined, []]);
  const own = { plan: "F", size: "l", volume: 7, branch: "York", home: 2, work: "Leeds" };
  expect(await held()).toEqual({ ...wanted, ...own, stops: [1, 3], visits: ["York", "Derby"] });
  expect((await look()).view.meta.form.values).toMatchObject({
    ...chosen,
    stops: "Derby, York",
    Visits: "York, Derby",
  });
  await picture(page, "forms-widgets");
  await fill({ stops: ["Leeds"], Visits: ["Leeds"] });
  expect(await held()).toMatchObject({ stops: [2], visits: ["Leeds"] });
  await call("undo-fill-form");
  expect(await held()).toMatchObject({ stops: [1, 3], visits: ["York", "Derby"] });
  // Neither MUI's select nor a person can go back to no choice.
  expect((await call("undo-fill-form")).result).toEqual({ notUndone: ["home"] });
  expect(await held()).toMatchObject({
    plan: "",
    news: false,
    size: "s",
    volume: 2,
    branch: "",
    stops: [],
    work: null,
    visits: [],
  });
  expect(await page.evaluate("globalThis.isSaved")).toBeUndefined();
});

test.concurrent("a form that the host has lent wins, and the page's other fields get a tool of their own", async ({
  rig,
}) => {
  const { page, look } = await openForms(rig, "widgets-page.tsx", "/?native&both");
  expect((await look()).tools).not.toContain("fill-page-form");
  await page.evaluate(() => document.body.insertAdjacentHTML("beforeend", '<input type="search" name="q">'));
  const { specs } = await look();
  expect(specs["fill-form"].parameters.properties.floor.enum).toEqual([1, 2]);
  expect(Object.keys(specs["fill-page-form"].parameters.properties)).toEqual(["q"]);
});

test.concurrent("from the tag alone, the gate checks the values, and the panel takes a fill back", async ({
  rig,
  onTestFinished,
}) => {
  const script = rig.script(
    call("fill-form", { "booking[run_id]": "Barn" }),
    call("fill-form", {
      "booking[dog]": "Pickle",
      "booking[run_id]": "garden",
      nights: "3",
      "tags[]": "Shy",
    }),
    say("Filled."),
  );
  const [{ url }, code] = [await rig.worker(), await panelScript()];
  const html = `<!doctype html><html lang="en"><title>Book</title>${BOOKING}<script type="module" src="/panel.js"></script>
    <lendhand-panel url="${url}" user="${script.tag.slice(8, -1)}" lend-page open></lendhand-panel>`;
  const site = await serve((request, response) => {
    const isCode = request.url === "/panel.js";
    response
      .writeHead(200, { "content-type": `text/${isCode ? "javascript" : "html"}; charset=utf-8` })
      .end(isCode ? code : html);
  });
  onTestFinished(site.close);
  const tab = await rig.tab();
  await tab.page.goto(site.url);
  await tab.say(script.opening());
  await tab.sees("Filled.");
  expect(script.requests[1]?.texts("tool")[0]).toMatch(/"Barn" is not allowed.*"Garden"/);
  const values = () =>
    Promise.all(
      ["Dog", "Run", "Nights"].map((label) =>
        tab.page.locator("form").first().getByLabel(label).inputValue(),
      ),
    );
  expect([await values(), await tab.page.getByLabel("Shy").isChecked()]).toEqual([
    ["Pickle", "7", "3"],
    true,
  ]);
  await picture(tab.page, "forms-page");
  await tab.press(/^Undo/);
  await eventually(async () => expect(await values()).toEqual(["", "", "1"]));
});

test.concurrent("widgets in a dialog with no form are opened and searched, and the dialog stays open", async ({
  rig,
}) => {
  const { fill, held, page } = await openForms(rig, "widgets-page.tsx", "/?page&dialog");
  const { result, asked } = await fill({
    Plan: "Full",
    Branch: "Paris",
    News: true,
    Work: "Paris",
    note: "Hi",
  });
  expect([result.filled, Object.keys(result.notFilled), asked]).toEqual([
    ["Plan", "News", "note"],
    ["Branch", "Work"],
    [],
  ]);
  expect(await held()).toMatchObject({ plan: "F", news: true, branch: "", work: null });
  expect(await page.getByRole("dialog").count()).toBe(1);
});

test.concurrent("a date picker writes the date in its own format, and an autocomplete picks or suggests", async ({
  rig,
}) => {
  const { fill, fields, held, call } = await openForms(rig, "jquery-page.ts", "/", "America/Chicago");
  expect(await fields()).toMatchObject({
    from: { description: "as 2031-03-04" },
    until: { description: "Until, as 2031-03-04" },
  });
  expect((await fill({ until: "2030-01-01", airport: "Tok" })).result).toMatchObject({
    notFilled: { until: 'It did not take the value, and holds "2031-01-01".' },
    suggestedInstead: { airport: ["Tokyo (NRT)", "Tokyo (HND)"] },
  });
  expect((await fill({ from: "2031-03-10", until: "2031-03-12", airport: "HND" })).asked).toEqual([]);
  expect(await held()).toEqual({ from: "10.03.2031", until: "2031-03-12", airport: "Tokyo (HND)" });
  await call("undo-fill-form");
  expect(await held()).toEqual({ from: "", until: "2031-01-01", airport: "Tok" });
});

test.concurrent("a long table's boxes leave the schema short, and a fill adds no tool", async ({ rig }) => {
  const row = (at: number) =>
    `<tr><td>Dog ${at}<td><input type="checkbox" name="ids[]" value="${at}"><td><input name="kg_${at}">`;
  const rows = Array.from({ length: 200 }, (_, at) => row(at)).join("");
  const { fields, look, fill } = await open(
    rig,
    `<table><tr><th>Dog<th>Chosen<th>Weight${rows}</table>${BOOKING}`,
  );
  const [keys, { tools, view }] = [Object.keys(await fields()), await look()];
  expect([keys.length, keys.includes("ids[]"), keys.at(-1), view.meta.form.fieldsNotListed]).toEqual([
    59,
    false,
    "nights",
    149,
  ]);
  await fill({ nights: 2 });
  expect((await look()).tools).toEqual(tools);
});

test.concurrent("a server's error is shown until its value is put right", async ({ rig }) => {
  const { look, fill } = await open(
    rig,
    `<form><input name="dog" value="Rex" aria-invalid="true" aria-describedby="why"><p id="why">Rex is booked.</p><button>Save</button></form>`,
  );
  expect((await look()).view.meta.form.errors).toEqual({ dog: "Rex is booked." });
  expect((await fill({ dog: "Pip" })).result).toEqual({ filled: ["dog"], saved: false });
});

test.concurrent("a combobox that is drawn around its box is one field, with the name that it is sent by", async ({
  rig,
}) => {
  const { fields, fill, sent } = await open(
    rig,
    `<form><div role="combobox" onclick="list.hidden = false"><div>
      <input type="hidden" name="breed"><span id="chosen" class="selection"></span><input aria-label="Breed" inputmode="none"></div></div>
    <p id="list" hidden onclick="chosen.textContent = document.forms[0].breed.value = event.target.textContent; this.hidden = true">
      <span role="option">Pug</span> <span role="option">Collie</span></p><button>Save</button></form>`,
  );
  expect(Object.keys(await fields())).toEqual(["breed"]);
  expect([(await fill({ breed: "Collie" })).result.filled, await sent()]).toEqual([
    ["breed"],
    "breed=Collie",
  ]);
});
