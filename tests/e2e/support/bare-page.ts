// Runs in Chromium: a lent page that a test gives its markup, and a form of Vue's with `?vue`.

import { createApp } from "lendhand";
import { readPage } from "lendhand/dom";
import { testAssistant } from "lendhand/testing";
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
test.assistant = testAssistant(createApp({ page: readPage() }));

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
