// Rows, what is asked of them, and what comes of that.

export type Row = Record<string, unknown>;

/** A value as a table shows it. */
export type Cell = string | number | boolean | null;

export type FieldType = "text" | "number" | "boolean" | "date" | "datetime" | "list";

export type Operator =
  "in" | "notIn" | "<" | "<=" | ">" | ">=" | "contains" | "notContains" | "empty" | "notEmpty";

export interface Filter {
  /** `company.name` is a field inside the record, or one of the record that it refers to. */
  field: string;
  /** `time` compares the time of day, as "09:30". */
  part?: "time";
  operator: Operator;
  /** A list for `in` and `notIn`, and nothing for `empty` and `notEmpty`. A date is ISO 8601. */
  value?: Cell | Cell[];
}

export interface Order {
  field: string;
  direction: "asc" | "desc";
}

export interface Measure {
  kind: "count" | "sum" | "average" | "min" | "max";
  field?: string;
}

export interface Grouping {
  field: string;
  /** For a date. */
  by?: "day" | "week" | "month" | "quarter" | "year";
}

/** Which records. All filters must hold. */
export interface Selection {
  filters: Filter[];
  /** Words that must all stand in the record. */
  search?: string;
  sort?: Order;
  limit?: number;
}

export interface Query extends Selection {
  measure?: Measure;
  group?: Grouping;
}

export interface Column {
  field: string;
  type: FieldType;
  /** Set for the column that was computed. */
  measure?: Measure;
}

/** What a query found. */
export interface Answer {
  /** The title of the collection, list or file. */
  source: string;
  /** As it was understood. With a group, its `sort` and `limit` apply to the groups. */
  query: Query;
  /** With a measure there is one row, or one for each group. Otherwise these are the records. */
  columns: Column[];
  rows: Cell[][];
  /** How many records passed the filters. */
  matched: number;
  /** Present if only some of the records could be read, so that the answer holds for those alone. */
  part?: { read: number; total?: number };
}

export interface Edit {
  /** Absent for a record that is to be created. */
  id?: unknown;
  /** Names the record to a person. */
  label: string;
  /** The whole record as it was read, hidden fields too. Absent for a creation. */
  before?: Row;
  /** The values to write, in the fields' own types. Absent for a removal. */
  values?: Row;
}

/** A change whose records have been found. */
export interface Change {
  kind: "create" | "update" | "remove";
  /** How the records were chosen. */
  selection?: Selection;
  edits: Edit[];
  /** The fields that may be shown, with their types. */
  columns: Column[];
  /** By field and then by id, the names of the records that these refer to. */
  names: Record<string, Record<string, string>>;
  /** What was asked for and is left out, such as a row of a file that is not valid. */
  leftOut: { label: string; reason: string }[];
}
