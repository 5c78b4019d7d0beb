/** A name in braces is filled in. A label with `|` has a form for a `count` of one, and one for any other. */
export type Say<Label> = (label: Label, values?: Record<string, unknown>) => string;

export function sayer<Label>(textOf: (label: Label) => string, locale: string): Say<Label> {
  const numbers = new Intl.NumberFormat(locale);
  return (label, values = {}) => {
    const forms = textOf(label).split("|");
    return `${forms.at(values.count === 1 ? 0 : -1)}`.replace(/{(\w+)}/g, (whole, name) =>
      typeof values[name] === "number" ? numbers.format(values[name]) : String(values[name] ?? whole),
    );
  };
}
