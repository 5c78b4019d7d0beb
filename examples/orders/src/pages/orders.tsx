import { useQuery } from "@tanstack/react-query";
import { createRoute } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { z } from "zod";
import { ordersQuery, Region, Status } from "../data/shop.ts";
import { Chips, sortSearch, useList } from "../parts/list.tsx";
import { OrderTable } from "../parts/order-table.tsx";
import { rootRoute } from "./root.tsx";

const Filters = z.object({ status: z.array(Status).optional(), region: z.array(Region).optional() });
const SORT_FIELDS = ["placed", "customer", "total", "daysLate"] as const;

export const ordersRoute = createRoute({
  getParentRoute: () => rootRoute,
  path: "/orders",
  component: Orders,
  validateSearch: Filters.extend(sortSearch(SORT_FIELDS)).catch({}),
  staticData: {
    view: {
      title: "Orders",
      purpose: "Every order. It filters by status and region, sorts, and can cancel an order.",
      starters: [
        "Show late orders",
        "Sort by total, largest first",
        "Cancel the first open order",
        "Refund 20 on o_1003",
      ],
    },
  },
});

function Orders(): ReactNode {
  const { filters, sort } = useList(Filters, SORT_FIELDS, ordersRoute.useSearch());
  const { data = [] } = useQuery(ordersQuery(filters.values, sort.current));
  return (
    <>
      <h1>
        Orders <small>{data.length}</small>
      </h1>
      <div className="filters">
        <Chips control={filters} field="status" options={Status.options} />
        <Chips control={filters} field="region" options={Region.options} />
      </div>
      <OrderTable rows={data} sort={sort} />
    </>
  );
}
