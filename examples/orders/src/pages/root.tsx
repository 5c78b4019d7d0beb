import { createRootRoute, Link, Outlet } from "@tanstack/react-router";
import { useAction } from "lendhand/react";
import type { ReactNode } from "react";
import { z } from "zod";
import { customers } from "../data/shop.ts";
import { Palette } from "../parts/palette.tsx";

const PAGES = [
  ["/", "Overview"],
  ["/orders", "Orders"],
  ["/customers", "Customers"],
  ["/alerts", "Alerts"],
  ["/dashboards", "Dashboards"],
  ["/tiers", "Discount tiers"],
] as const;

export const rootRoute = createRootRoute({ component: Shell });

function Shell(): ReactNode {
  useAction({
    name: "find-customer",
    title: "Find a customer",
    description: "Finds customers by part of their name, and gives their ids.",
    input: z.object({ term: z.string().trim().min(1) }),
    confirm: false,
    done: ({ term }) => `Searched customers for “${term}”`,
    async run({ term }) {
      const found = (await customers.all()).filter(({ name }) =>
        name.toLowerCase().includes(term.toLowerCase()),
      );
      return { items: found.map(({ id, name }) => ({ id, label: name, kind: "customer" })) };
    },
  });
  return (
    <>
      <nav className="sidebar" aria-label="Pages">
        <strong>Orders</strong>
        {PAGES.map(([to, title]) => (
          <Link key={to} to={to} activeOptions={{ exact: to === "/", includeSearch: false }}>
            {title}
          </Link>
        ))}
        <Palette pages={PAGES} />
      </nav>
      <main>
        <Outlet />
      </main>
    </>
  );
}
