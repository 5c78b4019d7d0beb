// Runs in Chromium: a lent page that a test gives its markup, and a form of Vue's with `?vue`. With `#browser`, the
// browser's agent is offered it.

import { createApp } from "lendhand";
import { readPage } from "lendhand/dom";
import { testAssistant } from "lendhand/testing";
import { lendToBrowser } from "lendhand/webmcp";
import {
  createApp as createVue,
  h,
  reactive,
  vModelCheckbox,
  vModelSelect,
  vModelText,
  withDirectives,
} from "vue";

const test = globalThis as any;
const app = createApp({ page: readPage() });
test.assistant = testAssistant(app);
if (location.hash === "#browser") lendToBrowser(app);

const held: any = reactive({ title: "Saved before", count: 1, isPublic: false, colour: "red" });
test.held = () => ({ ...held });
const bound = (name: string, tag: string, model: any, { modifiers, children, ...props }: any = {}) =>
  withDirectives(
    h(tag, { name, ...props, "onUpdate:modelValue": (value: any) => (held[name] = value) }, children),
    [[model, held[name], "", modifiers ?? {}]],
  );
const render = () =>
  h("form", [
    bound("title", "input", vModelText, { modifiers: { lazy: true } }),
    bound("count", "input", vModelText, { type: "number" }),
    bound("isPublic", "input", vModelCheckbox, { type: "checkbox" }),
    bound("colour", "select", vModelSelect, { children: ["red", "blue"].map((one) => h("option", one)) }),
    h("button", "Save"),
  ]);
if (location.search === "?vue") createVue({ render }).mount("#root");
