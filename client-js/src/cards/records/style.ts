// In the panel these take its colours. In a host's own chat they take the text's, and any rule of the host's wins.

export const STYLE = `
:where(.lendhand-records) {
  --_rule: var(--_line, color-mix(in srgb, currentColor 18%, transparent));
  --_faint: var(--_muted, color-mix(in srgb, currentColor 72%, transparent));
  --_mark: var(--_accent, var(--lendhand-accent, light-dark(#4f46e5, #a5b0ff)));
  clear: both; min-width: 0; white-space: normal; overflow-wrap: anywhere;
}
:where(.lendhand-records, .lendhand-stack) { display: grid; grid-template-columns: minmax(0, 1fr); gap: 6px; }
:where(.lendhand-records) { padding: 10px 12px; border: 1px solid var(--_rule); border-radius: var(--_radius, 12px); }
:where(.lendhand-confirm > .lendhand-records) { margin-bottom: 12px; padding: 0; border: 0; }
:where(.lendhand-records) :where(p, ul) { margin: 0; }
:where(.lendhand-records) > :where(div:empty) { position: absolute; }
:where(.lendhand-records) :where(b, .lendhand-name) { font-weight: 600; }
:where(.lendhand-records) :where(small, summary, .lendhand-quiet, .lendhand-bar > span) { color: var(--_faint); font-size: 0.93em; }
:where(.lendhand-records) :where(summary) { min-height: 24px; width: fit-content; cursor: pointer; }
:where(.lendhand-records) :where([role=status]) { outline: 0; }
:where(.lendhand-records) :where(a) { color: var(--_mark); text-underline-offset: 2px; }
.lendhand-records .lendhand-warning {
  margin-block: 2px; padding: 6px 10px; border-radius: 8px; background: light-dark(#fff4d6, #3a3016); color: light-dark(#5f4200, #f7dc97);
}
.lendhand-records .lendhand-trouble { color: light-dark(#8a4b00, #f7c65c); }
:where(.lendhand-figure) { font-size: 1.9em; font-weight: 600; line-height: 1.2; font-variant-numeric: tabular-nums; }

:where(.lendhand-bar) { display: flex; flex-wrap: wrap; align-items: center; gap: 6px; }
:where(.lendhand-scroll + .lendhand-bar) { margin-top: 6px; }
:where(.lendhand-bar) > :where(span, input, progress) { flex: 1; min-width: 0; accent-color: var(--_mark); }
.lendhand-records .lendhand-bar > :is(button, input) {
  box-sizing: border-box; min-height: 28px; margin: 0; padding: 2px 10px; border: 1px solid var(--_rule); border-radius: 8px;
  background: none; color: inherit; font: inherit; font-size: 0.93em;
}
.lendhand-records .lendhand-bar > button { color: var(--_mark); font-weight: 500; cursor: pointer; }
.lendhand-records .lendhand-bar > [aria-disabled=true] { color: var(--_faint); cursor: default; }

:where(.lendhand-scroll) { max-height: min(19em, 34dvh); overflow: auto; border-radius: 8px; scrollbar-width: thin; }
:where(.lendhand-scroll:has(li)) { background: var(--_soft, color-mix(in srgb, currentColor 5%, transparent)); }
:where(.lendhand-scroll) :where(ul) { padding: 0; list-style: none; }
:where(.lendhand-scroll) :where(li) { padding: 5px 10px; line-height: 1.4; white-space: pre-wrap; }
:where(.lendhand-scroll) :where(li + li) { border-top: 1px solid var(--_rule); }
:where(.lendhand-scroll) :where(small) { display: block; }
:where(.lendhand-scroll) :where(label) { display: flex; gap: 9px; cursor: pointer; }
:where(.lendhand-scroll) :where(label > span) { min-width: 0; }
.lendhand-scroll label > input { flex: none; width: 16px; height: 16px; margin: 2px 0 0; accent-color: var(--_mark); }
:where(.lendhand-scroll) :where(ins) { color: var(--_text, CanvasText); font-weight: 500; text-decoration: none; }
:where(.lendhand-scroll) :where(input:not(:checked) + span ins) { color: inherit; font-weight: inherit; }
:where(.lendhand-scroll) :where(input:not(:checked) + span .lendhand-name) { color: var(--_faint); font-weight: 400; }
:where(.lendhand-arrow:dir(rtl)) { display: inline-block; scale: -1 1; }

:where(.lendhand-scroll) :where(table) { min-width: 100%; border-spacing: 0; color: inherit; font: inherit; font-size: 0.93em; }
:where(.lendhand-scroll) :where(th, td) {
  padding: 4px 8px; border-bottom: 1px solid var(--_rule); font-weight: inherit; text-align: start; vertical-align: top; overflow-wrap: normal;
}
:where(.lendhand-scroll) :where(thead > tr > *) { position: sticky; top: 0; background: var(--_soft, Canvas); font-weight: 600; white-space: nowrap; }
:where(.lendhand-scroll) :where(tbody > tr > :not([data-long])) { white-space: nowrap; }
:where(.lendhand-scroll) :where([data-long]) { min-width: 16em; overflow-wrap: anywhere; }
:where(.lendhand-scroll) :where([data-type=number]) { text-align: end; font-variant-numeric: tabular-nums; }
:where(.lendhand-scroll) :where(.lendhand-plot) { width: 45%; min-width: 3em; vertical-align: middle; }
:where(.lendhand-plot > i) { display: block; height: 10px; border-radius: 3px; background: var(--_mark); forced-color-adjust: none; print-color-adjust: exact; }

@media (pointer: coarse) {
  .lendhand-records .lendhand-bar > :is(button, input) { min-height: 40px; }
  .lendhand-records .lendhand-bar > input { font-size: max(16px, 1em); }
  :where(.lendhand-records) :where(summary) { padding-block: 8px; }
}`;
