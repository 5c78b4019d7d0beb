import { createRouter } from "@tanstack/react-router";
import { alertsRoute, newAlertRoute } from "./pages/alerts.tsx";
import { customerRoute } from "./pages/customer.tsx";
import { customersRoute } from "./pages/customers.tsx";
import { dashboardRoute, dashboardsRoute } from "./pages/dashboards.tsx";
import { ordersRoute } from "./pages/orders.tsx";
import { overviewRoute } from "./pages/overview.tsx";
import { rootRoute } from "./pages/root.tsx";
import { tiersRoute } from "./pages/tiers.tsx";

export const router = createRouter({
  routeTree: rootRoute.addChildren([
    overviewRoute,
    ordersRoute,
    customersRoute,
    customerRoute,
    alertsRoute,
    newAlertRoute,
    dashboardsRoute,
    dashboardRoute,
    tiersRoute,
  ]),
});

declare module "@tanstack/react-router" {
  interface Register {
    router: typeof router;
  }
}
