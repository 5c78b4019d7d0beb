// The inspector's contents. All of it is text, and none is markup.

import type { Inspection } from "../base/wire.ts";
import type { Inventory } from "../lending/inventory.ts";

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

const warning = (text: string): HTMLElement => Object.assign(element("p", text), { className: "warning" });

function folded(title: string, value: unknown): HTMLElement {
  const text = typeof value === "string" ? value : JSON.stringify(value, null, 1);
  return element("details", element("summary", title), element("pre", text ?? ""));
}

export function pageSections(inventory: Inventory | undefined): HTMLElement[] {
  if (!inventory) return [element("p", "This client lends no app.")];
  const { view, tools, specs, routes, payloads, withheld } = inventory;
  const { queries = [], meta = {}, ...place } = view;
  const accounts = withheld.flatMap(({ query, merged, cut, hidden }) => [
    ...(cut.length > 0 ? [warning(`Cut from ${query}: ${cut.join("; ")}`)] : []),
    ...(hidden.length > 0 ? [element("p", `Hidden in ${query}: ${hidden.join(", ")}`)] : []),
    ...(merged > 1 ? [element("p", `Merged into ${query}: ${merged} queries`)] : []),
  ]);
  return [
    element("h2", "The page"),
    folded(`Route (${view.route})`, place),
    ...(routes.includes(view.route)
      ? []
      : [warning("This route is not listed, so the model cannot open it.")]),
    ...queries.map(({ name, data }) =>
      folded(`${name} (${JSON.stringify(data)?.length ?? 0} characters)`, data),
    ),
    ...Object.entries(meta).map(([key, value]) => folded(`Meta: ${key}`, value)),
    element("h2", "Cut or hidden"),
    ...(accounts.length > 0 ? accounts : [element("p", "Nothing.")]),
    element("h2", "Tools"),
    ...tools.map((name) =>
      folded(
        name,
        specs[name] ?? (name === "navigate" ? routes : name === "sort" ? view.sort : view.filters),
      ),
    ),
    ...payloads.map((shape) => folded(`generate: ${shape.name}`, shape)),
  ];
}

export function stepSections(step: Inspection | undefined): HTMLElement[] {
  if (!step) return [element("p", "With INSPECT=on in the Worker, each step of the model shows here.")];
  const { inputTokens, cachedTokens, outputTokens, calls, request, fault } = step;
  const count = (is: (call: Inspection["calls"][number]) => unknown, word: string): string[] =>
    calls.some(is) ? [`${calls.filter(is).length} ${word}`] : [];
  const facts = [
    `${inputTokens} tokens in (${cachedTokens} cached)`,
    `${outputTokens} out`,
    ...count(({ isMended }) => isMended, "mended"),
    ...count(({ rejection }) => rejection, "rejected"),
    ...(fault ? [fault] : []),
  ];
  const lines = calls.flatMap(({ sent, name, input, isMended, rejection }) => [
    element("p", `${name} ${JSON.stringify(input)}`),
    ...(isMended ? [element("p", `  Mended from: ${sent}`)] : []),
    ...(rejection ? [warning(`  Rejected: ${rejection}`)] : []),
  ]);
  return [
    element(
      "details",
      element("summary", `Step ${step.step}: ${facts.join(", ")}`),
      ...lines,
      folded("System", request.system.join("\n\n")),
      folded(`Messages (${request.messages.length})`, request.messages.join("\n\n")),
      folded(`Tools (${request.tools.length})`, request.tools),
    ),
  ];
}
