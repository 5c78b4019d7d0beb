// One figure about the orders, in total or as bars.

import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { z } from "zod";
import { money, type OrderRow, ordersQuery, sum } from "../data/shop.ts";

export const TileSpec = z.object({
  measure: z.enum(["revenue", "orders", "late"]),
  by: z.enum(["region", "segment", "status"]).optional(),
});
export type TileSpec = z.infer<typeof TileSpec>;

const MEASURES = {
  revenue: { title: "Revenue", of: sum, show: money },
  orders: { title: "Orders", of: (rows: OrderRow[]): number => rows.length, show: String },
  late: {
    title: "Late orders",
    of: (rows: OrderRow[]): number => rows.filter(({ daysLate }) => daysLate).length,
    show: String,
  },
};

export function Tile({ spec: { measure, by }, remove }: { spec: TileSpec; remove?: () => void }): ReactNode {
  const rows = useQuery(ordersQuery()).data?.filter(({ status }) => status !== "cancelled") ?? [];
  const { title, of, show } = MEASURES[measure];
  const heading = by ? `${title} by ${by}` : title;
  return (
    <section className="tile">
      <header className="page-head">
        <h2>{heading}</h2>
        {remove && (
          <button type="button" className="quiet" aria-label={`Remove ${heading}`} onClick={remove}>
            ×
          </button>
        )}
      </header>
      {by ? (
        [...Map.groupBy(rows, (row) => row[by])].map(([group, members]) => (
          <p key={group} className="bar">
            {group} <progress aria-label={group} value={of(members)} max={of(rows) || 1} />{" "}
            {show(of(members))}
          </p>
        ))
      ) : (
        <p className="figure">{show(of(rows))}</p>
      )}
    </section>
  );
}
