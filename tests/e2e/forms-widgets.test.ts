// `fill-form` on widgets whose markup and manners are modelled on those of common widget kits.

import { expect } from "vitest";
import { openForms } from "./support/forms.ts";
import { test } from "./support/index.ts";
import type { Rig } from "./support/rig.ts";

async function open(rig: Rig, html: string, script = "") {
  const tab = await openForms(rig, "bare-page.ts", "/", "America/Chicago");
  await tab.page.evaluate((html) => document.getElementById("root")?.setHTMLUnsafe(html), html);
  await tab.page.evaluate(`${script}; undefined`);
  const values = async () => (await tab.look()).view.meta.form.values;
  return { ...tab, values, chosen: () => tab.page.evaluate("globalThis.chosen") };
}

/** `read` gives the text's date, and `show` writes one. A text that it cannot read is taken away. */
const picker = (read: string, show: string) => `
  const ymd = (y, m, d) => (y > 1900 && m <= 12 && d <= 31 ? new Date(y, m - 1, d) : undefined);
  due.onfocus = () => { due.ariaExpanded = "true"; calendar.hidden = false; };
  document.onclick = () => { due.ariaExpanded = "false"; calendar.hidden = true; };
  due.onblur = () => {
    const text = due.value, [a, b, c] = text.split(/\\W/).map(Number), date = ${read};
    globalThis.chosen = date > 0 ? date.toLocaleDateString("sv") : null;
    due.value = date > 0 ? date.toLocaleDateString("${show}") : "";
  }`;
const DATE_BOX = `<form><span class="date-picker"><input id="due" name="due" role="combobox" aria-haspopup="dialog" aria-controls="calendar"></span>
  <button>Save</button></form><div id="calendar" role="dialog" aria-modal="true" hidden>March</div>`;

test.concurrent.for([
  ["the browser's own parser", "new Date(text)", "en-US"],
  ["year first", "ymd(a, b, c)", "sv"],
  ["month first", "ymd(c, a, b)", "en-US"],
  ["day first", "ymd(c, b, a)", "en-GB"],
  ["points", "text.includes('.') && ymd(c, b, a)", "de"],
] as const)("a date picker with %s gets the day that was meant", async ([, read, show], { rig }) => {
  const { fill, chosen, call } = await open(rig, DATE_BOX, picker(read, show));
  for (const [given, day] of [
    ["4 March 2031", "2031-03-04"],
    ["2031-11-25", "2031-11-25"],
  ]) {
    expect((await fill({ due: given })).result.filled).toEqual(["due"]);
    expect(await chosen()).toBe(day);
  }
  expect((await fill({ due: "03/04/2031" })).error).toMatch(/can be read in two ways/);
  await call("undo-fill-form", {});
  expect(await chosen()).toBe("2031-03-04");
});

test.concurrent("a date picker that takes no usual format keeps what it had", async ({ rig }) => {
  const { fill, values } = await open(rig, DATE_BOX, picker("undefined", "en"));
  expect((await fill({ due: "2031-03-04" })).error).toMatch(/did not take that day/);
  expect(await values()).toEqual({ due: null });
});

test.concurrent.for([
  ["mm/dd/yyyy", "03/04/2031"],
  ["TT.MM.JJJJ", "04.03.2031"],
  ["jj/mm/aaaa", "04/03/2031"],
  ["DD-MM-YY", "04-03-31"],
  ["YYYY/MM/DD", "2031/03/04"],
])("a box that asks for %s is given that", async ([placeholder, written], { rig }) => {
  const { fill, values } = await open(
    rig,
    `<form><input name="due" placeholder="${placeholder}"><button>Save</button></form>`,
  );
  for (const given of ["4 March 2031", "", written]) {
    await fill({ due: given });
    expect(await values()).toEqual({ due: given ? written : null });
  }
});

test.concurrent("a mask hears of the text before it is in, and a box that is redrawn on arrival keeps it", async ({
  rig,
}) => {
  const { fill, values } = await open(
    rig,
    `<form><input id="code" name="code" value="old"><input id="count" name="count" value="1"><button>Save</button></form>`,
    `let edit;
    code.onbeforeinput = ({ data }) => { edit = code.value.slice(0, code.selectionStart) + data + code.value.slice(code.selectionEnd); };
    code.oninput = () => { code.value = edit?.toUpperCase() ?? "old"; };
    count.onfocus = () => queueMicrotask(() => { count.value = "1"; })`,
  );
  await fill({ code: "ab", count: "4" });
  expect(await values()).toEqual({ code: "AB", count: "4" });
});

test.concurrent("a select that hides its input is a field, and takes as many options as stay open to it", async ({
  rig,
}) => {
  const select = (id: string) => `<label for="${id}">${id}</label>
    <div><div style="opacity: 0"><input id="${id}" role="combobox" readonly aria-controls="${id}-list" aria-expanded="false"></div>
    <div class="selected-item is-transparent">Select</div></div>
    <p id="${id}-list" role="listbox" hidden><b role="option">Red</b> <b role="option">Green</b> <b role="option">Blue</b></p>`;
  const { fill, values, call } = await open(
    rig,
    `<form>${select("tags")}${select("colour")}<div style="opacity: 0">Unseen <input name="trap" role="combobox" readonly></div><button>Save</button></form>`,
    `for (const box of [tags, colour]) {
      const list = document.getElementById(box.id + "-list");
      const show = (isOpen) => { box.ariaExpanded = isOpen; list.hidden = !isOpen; };
      [box.onclick, box.onblur] = [() => show(true), () => show(false)];
      list.onclick = ({ target }) => {
        target.ariaSelected = true;
        const textContent = [...list.querySelectorAll("[aria-selected]")].map((one) => one.textContent).join(", ");
        Object.assign(box.parentElement.nextElementSibling, { className: "selected-item", textContent });
        show(box === tags);
      };
    }`,
  );
  expect(await values()).toEqual({ tags: null, colour: null });
  const { result } = await fill({ tags: ["Red", "Blue"], colour: ["Green", "Red"] });
  expect(result.readBack).toEqual({ tags: "Red, Blue", colour: "Green" });
  expect((await call("press", { control: "Save" })).asked).toEqual(["Save\nTags: Red, Blue\nColour: Green"]);
});

test.concurrent("a select that is named after its value, and draws a few of its options inside itself, is scrolled", async ({
  rig,
}) => {
  const { fill, values } = await open(
    rig,
    `<form><label for="box">Land</label><div id="box" role="combobox" aria-label="Land 0" tabindex="0"><span id="shown">Land 0</span>
      <div id="list" role="listbox" hidden style="height: 200px; overflow: auto"><div id="all" style="height: 2000px; position: relative"></div></div></div><button>Save</button></form>`,
    `list.onscroll = () => {
      const first = Math.floor(list.scrollTop / 20);
      all.innerHTML = Array.from({ length: 11 }, (_, at) => '<div role="option" style="position: absolute; top: ' + (first + at) * 20 + 'px">Land ' + (first + at) + "</div>").join("");
    };
    box.onclick = ({ target }) => {
      if (target.role === "option") box.ariaLabel = shown.textContent = target.textContent;
      else { list.hidden = false; list.onscroll(); }
    }`,
  );
  expect((await fill({ Land: "Land 57" })).result).toEqual({ filled: ["Land"], saved: false });
  expect(await values()).toEqual({ Land: "Land 57" });
});

test.concurrent("a form that Angular has marked invalid was not accepted, and a switch's drawing is no button", async ({
  rig,
}) => {
  const { call, look } = await open(
    rig,
    `<form onsubmit="this.className = 'ng-submitted'; return false"><input name="dog" class="ng-invalid">
      <div><input type="checkbox" role="switch" aria-label="Fed"><div class="track" style="cursor: pointer; height: 20px"></div></div><button>Save</button></form>`,
  );
  expect((await look()).view.queries.at(-1).data).toEqual(["Save"]);
  expect((await call("press", { control: "Save" }, { confirm: true })).error).toMatch(/was not accepted/);
});

test.concurrent("a date that is drawn in sections is one field, filled through its hidden box", async ({
  rig,
}) => {
  const { fill, values } = await open(
    rig,
    `<form><div role="group" aria-label="Due" class="PickersInput">
      <span role="spinbutton" aria-label="Month" contenteditable>MM</span><input id="due" name="due" aria-hidden="true" style="opacity: 0"></div><button>Save</button></form>`,
    `due.oninput = () => { if (!/^\\d\\d\\/\\d\\d\\/\\d{4}$/.test(due.value)) due.value = ""; }`,
  );
  await fill({ due: "4 March 2031" });
  expect(await values()).toEqual({ due: "03/04/2031" });
});

test.concurrent("what a widget was left holding, or does not show, is told", async ({ rig }) => {
  const { fill } = await open(
    rig,
    `<form><input id="due" name="due" class="datepicker">
      <input name="run" role="combobox" readonly autocomplete="new-password" onclick="runs.hidden = false">
      <p id="runs" hidden onclick="this.hidden = true"><b role="option">Barn</b></p><button>Save</button></form>`,
    `let kept = "";
    due.onblur = () => { due.value = kept = due.value === "03/23/2031" ? due.value : kept; }`,
  );
  expect((await fill({ due: "2031-03-04" })).error).toMatch(
    /could not be put back, and now holds "03\/23\/2031"/,
  );
  expect((await fill({ run: "Barn" })).error).toMatch(/does not show whether it took it/);
});

test.concurrent("what only resembles a widget's part is left as it is", async ({ rig }) => {
  const { fill, values, look } = await open(
    rig,
    `<form><input name="room" class="update-input"><input name="tint" class="color-picker-input">
      <p><b class="tag" data-lendhand="ignore">Kept out</b><b class="rounded-pill">New</b><input name="owner" role="combobox"></p>
      <div><label><input type="checkbox" name="milk"> Milk</label><i class="fa-trash" style="cursor: pointer; padding: 9px"></i></div><button>Save</button></form>`,
  );
  await fill({ room: "Room 4", tint: "#123456" });
  expect(await values()).toEqual({ room: "Room 4", tint: "#123456", owner: null, milk: false });
  expect((await look()).view.queries.at(-1).data.join()).toContain("trash");
});

test.concurrent("a field that was shown as a note, and is given that note, is left alone", async ({
  rig,
}) => {
  const long = "word ".repeat(500).trim();
  const { values, fill, call, page } = await open(
    rig,
    `<form><input name="title"><textarea name="story">${long}</textarea><button>Save</button></form>`,
  );
  const shown = await values();
  expect(shown).toEqual({ title: null, story: "(cut: 2501 characters)" });
  await fill({ ...shown, title: "Kim" });
  const held = () => Promise.all(["title", "story"].map((name) => page.inputValue(`[name=${name}]`)));
  expect(await held()).toEqual(["Kim", long]);
  for (const given of [{ title: "(redacted)" }, { story: `${shown.story} The end.` }, { story: shown.story }])
    expect((await call("fill-form", given)).outcome).toBe("refused");
  expect(await held()).toEqual(["Kim", long]);
});
