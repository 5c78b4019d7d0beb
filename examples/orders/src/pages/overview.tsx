import { useQuery } from "@tanstack/react-query";
import { createRoute } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { money, ordersQuery, sum } from "../data/shop.ts";
import { OrderTable } from "../parts/order-table.tsx";
import { rootRoute } from "./root.tsx";

export const overviewRoute = createRoute({
  getParentRoute: () => rootRoute,
  path: "/",
  component: Overview,
  staticData: {
    view: {
      title: "Overview",
      purpose: "Headline figures and the newest orders.",
      starters: ["Show late orders", "Add a note for Acme Corp"],
    },
  },
});

function Overview(): ReactNode {
  const { data = [] } = useQuery(ordersQuery({}, { field: "placed", direction: "desc" }));
  const live = data.filter(({ status }) => status !== "cancelled");
  const figures = [
    ["Revenue", money(sum(live))],
    ["Orders", live.length],
    ["Late", live.filter(({ status }) => status === "late").length],
  ];
  return (
    <>
      <h1>Overview</h1>
      <div className="tiles">
        {figures.map(([title, figure]) => (
          <section key={title} className="tile">
            <h2>{title}</h2>
            <p className="figure">{figure}</p>
          </section>
        ))}
      </div>
      <h2>Newest orders</h2>
      <OrderTable rows={data.slice(0, 8)} />
    </>
  );
}
