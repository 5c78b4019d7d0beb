// What the model is shown of a lent page, and what `press` and `navigate` do within one document.

import { expect } from "vitest";
import { test } from "./support/index.ts";
import { openBare } from "./support/lent-page.ts";

const table = (headings: string[], rows: string[][], attributes = "") =>
  `<table ${attributes}><thead><tr><th>${headings.join("<th>")}<tbody>${rows.map((row) => `<tr><td>${row.join("<td>")}`).join("")}</table>`;
const out = (dog: string) => `<button onclick="effects.push('${dog}')">Check out</button>`;
const DOGS = table(
  ["Id", "Dog", ""],
  [
    ["1", "Pickle", out("Pickle")],
    ["2", "Mochi", out("Mochi")],
  ],
);

test("it is shown headings, text, facts, links and buttons, through open shadow roots", async ({
  rig,
  onTestFinished,
}) => {
  const { look } = await openBare(
    { rig, onTestFinished },
    `<nav><a href="/">Home</a> <a href="/dogs?page=2#top">Dogs</a> <a href="/logout">Leave</a></nav><p>Footnote</p>
    <main><h1>Pickle</h1><p>A <b>good</b> dog, says <a href="https://vet.example/">the vet</a>.</p>
    <dl><dt>Breed:<dd>Beagle</dl><table><tr><th>Owner<td>Noor</table>
    <ul><li><div>Walk</div><div>at 9</div><button>Skip</button></ul>
    <div><template shadowrootmode="open"><p>Inside <slot></slot></p><button aria-label="Feed"></button></template>slotted</div>
    <div><template shadowrootmode="closed">Closed</template></div>
    <button disabled>Adopt</button><span style="cursor:pointer">More</span>
    <button><i class="fa fa-pencil"></i></button></main>`,
  );
  expect(await look()).toEqual({
    page: { title: "Bare" },
    text: [
      "# Pickle",
      "A good dog, says the vet.",
      { Breed: "Beagle" },
      { Owner: "Noor" },
      "Walk | at 9",
      "Inside slotted",
      "More",
      "Footnote",
    ],
    links: [
      { link: "Home", to: "/" },
      { link: "Dogs", to: "/dogs?page=2" },
    ],
    buttons: ["Leave", "Skip: Walk", "Feed", "More", "pencil"],
    disabled: ["Adopt"],
  });
});

const HIDING = [
  "<p hidden>X</p>",
  ...[
    "display:none",
    "visibility:hidden",
    "opacity:0",
    "opacity:.02",
    "font-size:0",
    "color:transparent",
    "color:#fff",
    "color:#eee;background:#eee",
    "position:absolute;left:-9999px",
    "margin-left:-9999px;width:99px",
    "text-indent:-9999px",
    "height:0;overflow:hidden",
    "position:absolute;width:1px;height:1px;overflow:hidden",
    "position:absolute;clip:rect(0,0,0,0)",
    "clip-path:inset(100%)",
    "transform:scale(0)",
    "content-visibility:hidden",
  ].map((style) => `<p style="${style}">X</p>`),
  '<p aria-hidden="true">X</p>',
  `<img alt="X" width="1" height="1" src="data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>">`,
  "<details><summary>Open</summary>X<p>X</p></details>",
  "<dialog>X</dialog><template>X</template><noscript>X</noscript><!-- X -->",
  '<input type="hidden" name="h" value="X"><input type="password" aria-label="Word" value="X">',
  '<div data-lendhand="ignore"><h2>X</h2><a href="/X">X</a><button>X</button><input aria-label="X" value="X"></div>',
  '<button>Go <span data-lendhand="ignore">X</span><span style="font-size:0">X</span></button>',
  '<span id="l" data-lendhand="ignore">X</span><button aria-labelledby="l">Stop</button>',
  table(
    ["A", "B"],
    [
      ["a", '<span hidden>X</span><input type="password" value="X">'],
      ["b", '<i data-lendhand="ignore">X</i>'],
    ],
  ),
]
  .map((html, at) => html.replaceAll("X", `LEAK${at}`))
  .join("");

for (const [size, filler] of [
  ["small", ""],
  ["large", "<p>.</p>".repeat(2_500)],
])
  test(`on a ${size} page it is shown nothing that is hidden or ignored`, async ({ rig, onTestFinished }) => {
    const { run } = await openBare(
      { rig, onTestFinished },
      `${filler}<p>Seen</p>${HIDING}<script>options = () => ({ screen: { budget: 48000 } })</script>`,
    );
    const all = JSON.stringify([await run("assistant.look()"), await run("state.reader.queries()")]);
    expect([all.match(/LEAK\d+/g), all.includes("Seen")]).toEqual([null, true]);
  });

test("the redaction covers text, facts, columns, addresses and the names of rows", async ({
  rig,
  onTestFinished,
}) => {
  const { run, look } = await openBare(
    { rig, onTestFinished },
    `<p>API key: LEAK1</p><p>Paid with 4242 4242 4242 4242</p><dl><dt>Name<dd><a href="/dogs/1">LEAK2</a></dl><table><tr><td>Password<td>LEAK3</table>
    <a href="/share?token=LEAK4">Share</a><a href="/password">Change password</a>
    ${table(
      ["Name", "Run", ""],
      [
        ['<a href="/o/1">LEAK5</a>', "North", out("a")],
        ["LEAK6", "South", out("b")],
      ],
    )}
    <script>options = () => ({ screen: { redact: ["name"] } })</script>`,
  );
  expect(JSON.stringify(await run("assistant.look()")).match(/LEAK\d|4242/g)).toBe(null);
  expect(await look()).toMatchObject({
    buttons: ["Check out: North", "Check out: South"],
    links: expect.arrayContaining([{ link: "Change password", to: "/password" }]),
  });
});

test("tables and grids come out as uncut rows with plain column names", async ({ rig, onTestFinished }) => {
  const cells = (role: string, texts: string[], from = 1) =>
    texts.map((text, at) => `<div role="${role}" aria-colindex="${from + at}">${text}</div>`).join("");
  const { run } = await openBare(
    { rig, onTestFinished },
    `<h2>Stays</h2><table><thead><tr><th rowspan="2"><input type="checkbox"><th rowspan="2"><button>Dog ▲</button><th colspan="2">Price<th rowspan="2">Actions<tr><th>Net<th>Tax
      <tbody><tr><td colspan="5">March
      <tr><td><input type="checkbox"><td rowspan="2">Pickle<td>$1,200.50<td>7<td><a href="/1">Edit</a>
      <tr><td><input type="checkbox"><td>$3<td><td><a href="/2">Edit</a><tfoot><tr><td><td>Total<td>$1,203.50<td>7<td></table>
    <div role="grid" aria-label="Runs">
      <div role="row" aria-rowindex="1">${cells("columnheader", ["Run", "Code"])}</div>
      <div role="row" aria-rowindex="3">${cells("gridcell", ["South"])}</div><div role="row" aria-rowindex="2">${cells("gridcell", ["North"])}</div>
      <div role="row" aria-rowindex="3">${cells("gridcell", ["010"], 2)}</div><div role="row" aria-rowindex="2">${cells("gridcell", ["7"], 2)}</div></div>
    <h2>Split</h2><table><tr><th>A<th>A</table><table><tr><td>x<td><select><option>no<option selected>yes</select></table>
    <h2>Long</h2>${table(
      ["N", "Word"],
      Array.from({ length: 3_000 }, (_, at) => [`${at}`, "some words"]),
    )}`,
  );
  await run("assistant.look()");
  const [stays, runs, split, long] = await run("state.queries()");
  expect([stays, runs, split]).toEqual([
    {
      key: "Stays",
      data: [
        { Dog: "Pickle", "Price Net": "$1,200.50", "Price Tax": 7 },
        { Dog: "Pickle", "Price Net": "$3", "Price Tax": null },
      ],
    },
    {
      key: "Runs",
      data: [
        { Run: "North", Code: "7" },
        { Run: "South", Code: "010" },
      ],
    },
    { key: "Split", data: [{ A: "x", "A 2": "yes" }] },
  ]);
  expect(long.data).toHaveLength(3_000);
  expect(JSON.stringify((await run("assistant.look()")).view.queries).length).toBeLessThan(18_000);
});

test("a table that is one page of more says so", async ({ rig, onTestFinished }) => {
  const { run } = await openBare({ rig, onTestFinished }, "");
  const extent = async (after: string, attributes = "") => {
    await run(
      `document.body.innerHTML = ${JSON.stringify(
        table(
          ["A", "B"],
          [
            ["a", "b"],
            ["c", "d"],
          ],
          attributes,
        ) + after,
      )}; assistant.look()`,
    );
    const [{ data }] = await run("state.queries()");
    return Array.isArray(data) ? "whole" : (data.total ?? data.hasMore);
  };
  const cases: [string, unknown, string?][] = [
    ["", "whole"],
    ["", 40, 'aria-rowcount="41"'],
    ["", true, 'aria-rowcount="-1"'],
    ["", "whole", 'aria-rowcount="3"'],
    ["<p>Showing 11 to 12 of 1,057 entries</p>", 1057],
    ["<p>1 – 2 von 9</p>", 9],
    ["<p>全57件中 1〜2件</p>", 57],
    ["<p>2 of 30</p>", 30],
    [
      '<p>1–2 of 2</p><div class="pagination"><button disabled>‹</button><button>1</button><button disabled>›</button></div>',
      "whole",
    ],
    ["<p>Updated 1.2.2031, or 01/02/2031</p>", "whole"],
    ["<p>Page 1 of 3</p>", true],
    ["<p>Page 1 of 1</p>", "whole"],
    ['<a href="?page=2">2</a>', true],
    ['<a href="?page=1&per_page=50">50</a>', "whole"],
    ['<a rel="prev" href="/a">Zurück</a>', true],
    ["<button>Load more</button>", true],
    ['<button aria-label="Next page" disabled></button>', "whole"],
  ];
  for (const [after, wanted, attributes] of cases)
    expect(await extent(after, attributes), after + attributes).toBe(wanted);
});

test("each control has a handle that says which it is", async ({ rig, onTestFinished }) => {
  const { look, call, effects } = await openBare(
    { rig, onTestFinished },
    `${table(
      ["Dog", "Owner", ""],
      [
        ["Pickle", "Noor", out("1")],
        ["Pickle", "Tom", out("2")],
        ["Mochi", "Yuki", out("3")],
      ],
    )}
    <div><div class="card"><span>New</span><h3>Fig</h3><button>Adopt</button></div><div class="card"><h3>Otis</h3><button>Return</button></div></div>
    <div><div>North<p><button>Clean</button></div><div>South<p><button>Clean</button></div></div>
    <h2>Cats</h2><button>Add</button><h2>Birds</h2><button>Add</button><button>Ring</button><button>Ring</button>`,
  );
  expect((await look()).buttons).toEqual([
    ...["Pickle, Noor", "Pickle, Tom", "Mochi"].map((row) => `Check out: ${row}`),
    ...[
      "Adopt: Fig",
      "Return: Otis",
      "Clean: North",
      "Clean: South",
      "Add: Cats",
      "Add: Birds",
      "Ring (1)",
      "Ring (2)",
    ],
  ]);
  expect((await call("press", { control: "Check out" })).error).toMatch(/^Several.*"Check out: Mochi"/);
  expect((await call("press", { control: "Check out: Pickle" })).error).toMatch(/^Several/);
  expect((await call("press", { control: "Fly" })).error).toMatch(/^Nothing on this page is called "Fly"/);
  expect((await call("press", { control: 7 })).error).toMatch(/`control` has to be/);
  expect(await call("press", { control: "check out mochi" })).toMatchObject({ asked: ["Check out: Mochi"] });
  expect(await call("press", { control: "Check out: Tom" })).toMatchObject({
    asked: ["Check out: Pickle, Tom"],
  });
  expect(await call("press", { control: "Check out: Noor" }, "false")).toMatchObject({ outcome: "declined" });
  expect(await effects()).toEqual(["3", "2"]);
});

test("what has only a listener, or a pointer under the mouse, can be pressed", async ({
  rig,
  onTestFinished,
}) => {
  const mail = (from: string) =>
    `<div style="cursor:pointer"><b>From:</b> <span>${from}</span> <i class="star"></i> <i class="trash" onclick="effects.push('${from}')"></i></div>`;
  const { look, call, effects } = await openBare(
    { rig, onTestFinished },
    `<style>i { display: inline-block; width: 9px; height: 9px } .star:hover { cursor: pointer }</style>${mail("Noor")}${mail("Tom")}
    <div onclick="0"><label>Find <input></label></div><div role="tab"><a href="#notes">Notes</a></div>
    <p id="vue">Walk</p><script>vue[Symbol("_vei")] = { onClick() {} }</script>`,
  );
  expect((await look()).buttons).toEqual([
    "From: Noor",
    "star: Noor",
    "trash: Noor",
    "From: Tom",
    "star: Tom",
    "trash: Tom",
    "Notes",
    "Walk",
  ]);
  await call("press", { control: "trash: Tom" });
  expect(await effects()).toEqual(["Tom"]);
});

test("only what reveals is pressed unasked", async ({ rig, onTestFinished }) => {
  const { call } = await openBare(
    { rig, onTestFinished },
    `<details><summary>Feeding</summary>Twice</details><div role="tab">Notes</div><button aria-haspopup="menu">Menu</button>
    <button aria-expanded="false">More</button><button aria-haspopup="dialog">Delete dog</button><div role="menuitem">Archive</div>
    <form onsubmit="return false"><button aria-expanded="false">Send</button></form><button aria-expanded="false" hx-post="/x">Toggle</button>
    <a href="#">Do it</a><a href="https://out.example/x">Out</a>`,
  );
  const asked = async (control: string) => (await call("press", { control }, "false")).asked;
  for (const control of ["Feeding", "Notes", "Menu", "More"])
    expect(await asked(control), control).toEqual([]);
  for (const control of ["Delete dog", "Archive", "Send", "Toggle", "Do it"])
    expect(await asked(control)).toEqual([control]);
  expect(await asked("Out")).toEqual(["Out\n→: https://out.example/x"]);
});

test("a link that acts is asked about, and one that is not on the page is not followed", async ({
  rig,
  onTestFinished,
}) => {
  const acting = {
    "/a": 'data-method="delete"',
    "/b": 'data-turbo-method="post"',
    "/c": 'hx-delete="/c"',
    "/d": 'onclick="return confirm()"',
    "/users/sign_out": "",
    "/Account/LogOff": "",
    "/dogs/3/delete": "",
    "/admin?action=approve&id=3": "",
    "/e?_wpnonce=1": "",
  };
  const links = Object.entries(acting).map(([path, more], at) => `<a href="${path}" ${more}>Link ${at}</a>`);
  const { call, page } = await openBare(
    { rig, onTestFinished },
    `${links.join("")}<a href="/f">Abmelden</a><a href="/archive">Archive</a><a href="/g" hidden>G</a><a href="/dead">Dead</a>
    <script>onclick = (event) => { event.preventDefault(); if (event.target.text !== "Dead") history.pushState(0, "", event.target.href) }</script>`,
  );
  for (const to of [...Object.keys(acting), "/f"])
    expect((await call("navigate", { to }, "false")).outcome, to).toBe("declined");
  for (const to of ["/g", "/unlinked", "https://out.example/"])
    expect((await call("navigate", { to })).error).toMatch(/no link to/);
  expect((await call("navigate", { to: "/dead" })).error).toMatch(/stayed/);
  expect(await call("navigate", { to: "/archive" }, "false")).toMatchObject({ outcome: "done", asked: [] });
  expect(page.url()).toMatch(/\/archive$/);
});

for (const [what, change, outcome] of [
  ["its row has moved", "rows[0].before(rows[1])", "done"],
  ["its row has gone", "rows[0].remove()", "refused"],
  ["its element shows another record", "rows[0].cells[1].textContent = 'Fig'", "refused"],
  ["a copy has taken its place", "rows[0].replaceWith(rows[0].cloneNode(true))", "refused"],
  ["it is disabled", "rows[0].querySelector('button').disabled = true", "refused"],
  ["it is ignored", "rows[0].dataset.lendhand = 'ignore'", "refused"],
  ["a modal covers it", "document.querySelector('dialog').showModal()", "refused"],
])
  test(`a press is ${outcome} if, while its card is open, ${what}`, async ({ rig, onTestFinished }) => {
    const { call, effects } = await openBare({ rig, onTestFinished }, `${DOGS}<dialog>Wait</dialog>`);
    const confirm = `() => { const { rows } = document.querySelector("tbody"); ${change}; return true }`;
    expect(await call("press", { control: "Check out: Pickle" }, confirm)).toMatchObject({ outcome });
    expect(await effects()).toEqual(outcome === "done" ? ["Pickle"] : []);
  });

test("a form's card shows what is sent, and comes again if that changes", async ({ rig, onTestFinished }) => {
  const { call, effects, page } = await openBare(
    { rig, onTestFinished },
    `<form action="javascript:throw 0" onsubmit="effects.push(this.dog.value); return false"><label>Dog <input name="dog" required></label>
    <label>Word <input type="password" value="hunter2"></label><input type="hidden" name="csrf" value="x"><button>Save</button></form>`,
  );
  expect(await call("press", { control: "Save" })).toMatchObject({
    asked: [],
    error: expect.stringMatching(/not complete. "Dog": /),
  });
  await page.getByLabel("Dog").fill("Fig");
  const retype = `() => { const { dog } = document.forms[0]; dog.value = "Otis"; return true }`;
  expect((await call("press", { control: "Save" }, retype)).asked).toEqual([
    "Save\nDog: Fig\nWord: ••••••",
    "Save\nDog: Otis\nWord: ••••••",
  ]);
  expect(await effects()).toEqual(["Otis"]);
});

test("with a modal open, only it and what floats over it are shown, and its card says what it is about", async ({
  rig,
  onTestFinished,
}) => {
  const { look, call } = await openBare(
    { rig, onTestFinished },
    `${DOGS}<div role="dialog" aria-modal="true" aria-label="Sure?"><p>Remove Fig for good?</p><button>Yes</button></div><p role="status">Offline</p>`,
  );
  expect(await look()).toEqual({
    page: { title: "Bare", dialog: "Sure?" },
    text: ["Remove Fig for good?", "Offline"],
    buttons: ["Yes"],
  });
  expect((await call("press", { control: "Yes" })).asked[0]).toMatch(/^Yes\n.*Remove Fig for good\?/);
});

test("the page's own confirm() is the person's to answer", async ({ rig, onTestFinished }) => {
  const { call, effects, page, run } = await openBare(
    { rig, onTestFinished },
    `<button onclick="if (confirm('Sure?')) effects.push(1)">Erase</button>`,
  );
  page.once("dialog", (dialog) => dialog.dismiss());
  expect((await call("press", { control: "Erase" })).outcome).toBe("declined");
  page.once("dialog", (dialog) => dialog.accept());
  expect((await call("press", { control: "Erase" })).outcome).toBe("done");
  expect(await effects()).toEqual([1]);
  expect(
    await run(
      "[confirm, alert, fetch, XMLHttpRequest.prototype.send].every((one) => String(one).includes('[native code]'))",
    ),
  ).toBe(true);
});

test("what the app declares comes first, and the page fills the gaps", async ({ rig, onTestFinished }) => {
  const { look, call, run, effects } = await openBare(
    { rig, onTestFinished },
    `${DOGS}<h2>Runs</h2>${table(["Run", "Size"], [["North", "4"]])}<button>Sweep</button><a href="/dogs">Dogs</a><a href="/help">Help</a>
    <script>
      onclick = (event) => { event.preventDefault(); effects.push("link"); history.pushState(0, "", event.target.href) };
      options = ({ anyRouter }) => ({
        router: anyRouter({ routes: [{ path: "/dogs", title: "Dogs", purpose: "All" }], go(to) { effects.push("router"); history.pushState(0, "", to) } }),
        cache: { isBusy: () => false, activeQueries: () => [{ key: "dogs", data: [{ id: 1, name: "Pickle" }, { id: 2, name: "Mochi" }] }] },
      });
    </script>`,
  );
  await run(`void lendhand.lend(app, { actions: [{ name: "check-out", title: "Check out", run() {} }] })`);
  const shown = await look();
  expect([Object.keys(shown), shown.buttons]).toEqual([
    ["dogs", "page", "text", "Runs", "links", "buttons"],
    ["Sweep"],
  ]);
  for (const to of ["/dogs", "/help"]) expect((await call("navigate", { to })).outcome).toBe("done");
  await run(
    `void lendhand.lend(app, { actions: [{ name: "press", title: "Iron", run: () => effects.push("own") }] })`,
  );
  await call("press", { control: "Sweep" });
  expect(await effects()).toEqual(["router", "link", "own"]);
});

test.concurrent("a press on a tab reaches the link that fills it", async ({ rig, onTestFinished }) => {
  const { call, effects } = await openBare(
    { rig, onTestFinished },
    `<li role="tab"><a role="presentation" href="#notes" id="inner">Notes</a></li><script>inner.addEventListener("click", () => effects.push("opened"))</script>`,
  );
  await call("press", { control: "Notes" });
  expect(await effects()).toEqual(["opened"]);
});
