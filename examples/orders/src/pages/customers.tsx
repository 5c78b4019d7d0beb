import { useQuery } from "@tanstack/react-query";
import { createRoute, Link } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { z } from "zod";
import { customersQuery, money, Region, Segment } from "../data/shop.ts";
import { Chips, Heading, sortSearch, useList } from "../parts/list.tsx";
import { rootRoute } from "./root.tsx";

const Filters = z.object({ segment: z.array(Segment).optional(), region: z.array(Region).optional() });
const SORT_FIELDS = ["name", "spend"] as const;

export const customersRoute = createRoute({
  getParentRoute: () => rootRoute,
  path: "/customers",
  component: Customers,
  validateSearch: Filters.extend(sortSearch(SORT_FIELDS)).catch({}),
  staticData: {
    view: {
      title: "Customers",
      purpose: "Every customer and their spend. It filters by segment and region, and sorts.",
      starters: ["Show wholesale customers", "Add a note for Acme Corp"],
    },
  },
});

function Customers(): ReactNode {
  const { filters, sort } = useList(Filters, SORT_FIELDS, customersRoute.useSearch());
  const { data = [] } = useQuery(customersQuery(filters.values, sort.current));
  return (
    <>
      <h1>
        Customers <small>{data.length}</small>
      </h1>
      <div className="filters">
        <Chips control={filters} field="segment" options={Segment.options} />
        <Chips control={filters} field="region" options={Region.options} />
      </div>
      <table>
        <thead>
          <tr>
            <Heading sort={sort} field="name" title="Name" />
            <th>Segment</th>
            <th>Region</th>
            <Heading sort={sort} field="spend" title="Spend" numeric />
          </tr>
        </thead>
        <tbody>
          {data.map(({ id, name, segment, region, spend }) => (
            <tr key={id}>
              <td>
                <Link to="/customers/$id" params={{ id }}>
                  {name}
                </Link>
              </td>
              <td>{segment}</td>
              <td>{region}</td>
              <td className="numeric">{money(spend)}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </>
  );
}
