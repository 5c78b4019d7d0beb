import { useQuery } from "@tanstack/react-query";
import { createRoute } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { ordersQuery } from "../data/shop.ts";
import { OrderTable } from "../parts/order-table.tsx";
import { Tile } from "../parts/tile.tsx";
import { rootRoute } from "./root.tsx";

export const overviewRoute = createRoute({
  getParentRoute: () => rootRoute,
  path: "/",
  component: Overview,
  staticData: {
    view: {
      title: "Overview",
      purpose: "Headline figures and the newest orders.",
      starters: [
        "Show late orders",
        "Add a note for Acme Corp",
        "Draft me an alert for orders more than 3 days late",
      ],
    },
  },
});

function Overview(): ReactNode {
  const { data = [] } = useQuery(ordersQuery({}, { field: "placed", direction: "desc" }));
  return (
    <>
      <h1>Overview</h1>
      <div className="tiles">
        <Tile spec={{ measure: "revenue" }} />
        <Tile spec={{ measure: "orders" }} />
        <Tile spec={{ measure: "late" }} />
      </div>
      <h2>Newest orders</h2>
      <OrderTable rows={data.slice(0, 8)} />
    </>
  );
}
