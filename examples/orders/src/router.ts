import { createRouter } from "@tanstack/react-router";
import { customerRoute } from "./pages/customer.tsx";
import { customersRoute } from "./pages/customers.tsx";
import { ordersRoute } from "./pages/orders.tsx";
import { overviewRoute } from "./pages/overview.tsx";
import { rootRoute } from "./pages/root.tsx";

export const router = createRouter({
  routeTree: rootRoute.addChildren([overviewRoute, ordersRoute, customersRoute, customerRoute]),
});

declare module "@tanstack/react-router" {
  interface Register {
    router: typeof router;
  }
}
