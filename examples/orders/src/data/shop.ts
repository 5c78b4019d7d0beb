// Orders, customers and notes. The seed is invented.

import type { UseQueryOptions } from "@tanstack/react-query";
import type { Sorting } from "lendhand";
import { z } from "zod";
import seed from "../../worker/src/seed.json";
import { Table } from "./client.ts";

export const Status = z.enum(["open", "shipped", "delivered", "late", "cancelled"]);
export const Segment = z.enum(["retail", "wholesale", "nonprofit"]);
export const Region = z.enum(["Americas", "Europe", "Pacific"]);

export interface Customer {
  id: string;
  name: string;
  segment: z.infer<typeof Segment>;
  region: z.infer<typeof Region>;
  email: string;
}

export interface Order {
  id: string;
  customerId: string;
  status: z.infer<typeof Status>;
  total: number;
  daysLate: number;
  placed: string;
}

export type OrderRow = Order & { customer: string } & Pick<Customer, "segment" | "region">;
export type CustomerRow = Customer & { spend: number };
export type Note = { id: string; customerId: string; text: string };

export const customers = new Table("customers", seed.customers as Customer[]);
export const orders = new Table("orders", seed.orders as Order[]);
export const notes = new Table<Note>("notes");

/** Each filter lists the values that a field may have. */
export type Where<Row> = { [Field in keyof Row]?: Row[Field][] };

const PRIVATE = { assistant: { redact: ["email"] } };

export function ordersQuery(where: Where<OrderRow> = {}, sorting?: Sorting): UseQueryOptions<OrderRow[]> {
  const queryFn = async (): Promise<OrderRow[]> => {
    const [everyone, all] = await Promise.all([customers.all(), orders.all()]);
    const rows = all.flatMap((order) =>
      everyone
        .filter(({ id }) => id === order.customerId)
        .map(({ name, segment, region }) => ({ ...order, customer: name, segment, region })),
    );
    return select(rows, where, sorting);
  };
  return { queryKey: ["orders", where, sorting], queryFn };
}

export function customersQuery(
  where: Where<CustomerRow> = {},
  sorting?: Sorting,
): UseQueryOptions<CustomerRow[]> {
  const queryFn = async (): Promise<CustomerRow[]> => {
    const [everyone, all] = await Promise.all([customers.all(), orders.all()]);
    const spend = (id: string): number =>
      sum(all.filter((order) => order.customerId === id && order.status !== "cancelled"));
    return select(
      everyone.map((customer) => ({ ...customer, spend: spend(customer.id) })),
      where,
      sorting,
    );
  };
  return { queryKey: ["customers", where, sorting], queryFn, meta: PRIVATE };
}

export function customerQuery(id: string): UseQueryOptions<Customer> {
  return { queryKey: ["customer", id], queryFn: () => customers.get(id), meta: PRIVATE };
}

/** Notes are kept from the assistant altogether. */
export function notesQuery(id: string): UseQueryOptions<Note[]> {
  const queryFn = async (): Promise<Note[]> => select(await notes.all(), { customerId: [id] });
  return { queryKey: ["notes", id], queryFn, meta: { assistant: false } };
}

export function sum(rows: Order[]): number {
  return rows.reduce((total, order) => total + order.total, 0);
}

export function money(amount: number): string {
  return amount.toLocaleString("en-US", { style: "currency", currency: "USD", maximumFractionDigits: 0 });
}

function select<Row extends object>(rows: Row[], where: Where<Row>, sorting?: Sorting): Row[] {
  const tests = Object.entries(where) as [keyof Row, unknown[] | undefined][];
  const kept = rows.filter((row) =>
    tests.every(([field, values]) => !values?.length || values.includes(row[field])),
  );
  if (!sorting) return kept;
  const key = (row: Row): string => String(row[sorting.field as keyof Row]);
  const sign = sorting.direction === "asc" ? 1 : -1;
  return kept.sort((a, b) => sign * key(a).localeCompare(key(b), "en", { numeric: true }));
}
