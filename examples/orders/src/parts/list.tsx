// A list's filters and sorting. They live in the URL, and the chips, headings and assistant all set them one way.

import { useNavigate } from "@tanstack/react-router";
import type { FilterControl, Schema, SortControl, Sorting } from "lendhand";
import { useFilters, useSort } from "lendhand/react";
import type { ReactNode } from "react";
import { z } from "zod";

type Choices = Record<string, string[] | undefined>;

export function sortSearch<Field extends string>(
  fields: readonly Field[],
): { sort: z.ZodOptional<z.ZodType<Sorting<Field>, Sorting<Field>>> } {
  const sorting = z.object({ field: z.enum(fields), direction: z.enum(["asc", "desc"]) });
  return { sort: (sorting as z.ZodType<Sorting<Field>, Sorting<Field>>).optional() };
}

export function useList<Values extends Choices, Field extends string>(
  schema: Schema<Values>,
  fields: readonly Field[],
  search: NoInfer<Values | { sort?: Sorting<Field> }>,
): { filters: FilterControl<Values>; sort: SortControl<Field> } {
  const navigate = useNavigate();
  const { sort: current, ...rest } = search as { sort?: Sorting<Field> };
  const values = rest as Values;
  const show = (next: Values, sort?: Sorting<Field>): Promise<void> =>
    navigate({ to: ".", search: { ...next, sort } as never });
  const filters = { schema, values, apply: (next: Values) => show(next, current) };
  const sort = { fields, current, apply: (next: Sorting<Field>) => show(values, next) };
  useFilters(filters);
  useSort(sort);
  return { filters, sort };
}

interface ChipsProps<Values extends Choices> {
  control: FilterControl<Values>;
  field: keyof Values & string;
  options: string[];
}

export function Chips<Values extends Choices>({ control, field, options }: ChipsProps<Values>): ReactNode {
  const chosen: string[] = control.values[field] ?? [];
  const toggle = (option: string): unknown => {
    const next = options.filter((other) => chosen.includes(other) !== (other === option));
    return control.apply({ ...control.values, [field]: next.length > 0 ? next : undefined });
  };
  return (
    <fieldset className="chips" aria-label={field}>
      {options.map((option) => (
        <button
          key={option}
          type="button"
          aria-pressed={chosen.includes(option)}
          onClick={() => toggle(option)}
        >
          {option}
        </button>
      ))}
    </fieldset>
  );
}

interface HeadingProps {
  sort?: SortControl;
  field: string;
  title: string;
  numeric?: boolean;
}

export function Heading({ sort, field, title, numeric }: HeadingProps): ReactNode {
  const direction = sort?.current?.field === field ? sort.current.direction : undefined;
  return (
    <th className={numeric ? "numeric" : undefined} aria-sort={direction && `${direction}ending`}>
      {sort ? (
        <button
          type="button"
          onClick={() => sort.apply({ field, direction: direction === "desc" ? "asc" : "desc" })}
        >
          {title}
        </button>
      ) : (
        title
      )}
    </th>
  );
}
