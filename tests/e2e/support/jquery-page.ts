// Runs in Chromium: a lent page with the date pickers and the autocomplete that server-rendered apps have.

import flatpickr from "flatpickr";
import jQuery from "jquery";
import { createApp } from "lendhand";
import { readPage } from "lendhand/dom";
import { testAssistant } from "lendhand/testing";

Object.assign(globalThis, { jQuery });
await import("jquery-ui/dist/jquery-ui.js");

document.body.innerHTML = `<form method="post">
  <p>Fill this in, please.</p> <input id="from" name="from" readonly>
  <label for="until">Until</label> <input id="until" name="until" value="2031-01-01">
  <label>Airport <input name="airport"></label>
  <button>Save</button>
</form>`;
jQuery("#from").datepicker({ dateFormat: "dd.mm.yy" });
flatpickr("#until", { altInput: true, minDate: "2031-01-01" });
jQuery("[name=airport]").autocomplete({ source: ["Tokyo (NRT)", "Tokyo (HND)", "Oslo (OSL)"] });
Object.assign(globalThis, {
  assistant: testAssistant(createApp({ page: readPage() })),
  held: () => Object.fromEntries(new FormData(document.forms[0])),
});
