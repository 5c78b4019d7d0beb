import { Link } from "@tanstack/react-router";
import type { SortControl } from "lendhand";
import { useAction, useActions } from "lendhand/react";
import type { ReactNode } from "react";
import { z } from "zod";
import { money, type OrderRow, orders } from "../data/shop.ts";
import { Heading } from "./list.tsx";

export function OrderTable({ rows, sort }: { rows: OrderRow[]; sort?: SortControl }): ReactNode {
  const cancellable = rows.filter(({ status }) => status === "open" || status === "late").map(({ id }) => id);
  useAction(
    cancellable.length === 0
      ? undefined
      : {
          name: "cancel-order",
          title: "Cancel an order",
          input: z.object({ id: z.enum(cancellable) }),
          confirm: ({ id }) => `Cancel order ${id}? This cannot be undone.`,
          done: ({ id }) => `Cancelled order ${id}`,
          run: ({ id }) => orders.patch(id, { status: "cancelled", daysLate: 0 }),
        },
  );
  const cancel = useActions().find(({ name }) => name === "cancel-order");
  return (
    <table>
      <thead>
        <tr>
          <th>Order</th>
          <Heading sort={sort} field="customer" title="Customer" />
          <Heading sort={sort} field="placed" title="Placed" />
          <th>Status</th>
          <Heading sort={sort} field="daysLate" title="Days late" numeric />
          <Heading sort={sort} field="total" title="Total" numeric />
          <th aria-label="Actions" />
        </tr>
      </thead>
      <tbody>
        {rows.map(({ id, customerId, customer, placed, status, daysLate, total }) => (
          <tr key={id}>
            <td className="muted">{id}</td>
            <td>
              <Link to="/customers/$id" params={{ id: customerId }}>
                {customer}
              </Link>
            </td>
            <td>{placed}</td>
            <td>
              <span className="badge" data-tone={status}>
                {status}
              </span>
            </td>
            <td className="numeric">{daysLate || ""}</td>
            <td className="numeric">{money(total)}</td>
            <td className="numeric">
              {cancellable.includes(id) && (
                <button
                  type="button"
                  className="quiet"
                  aria-label={`Cancel ${id}`}
                  onClick={() => cancel?.run({ id })}
                >
                  Cancel
                </button>
              )}
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
