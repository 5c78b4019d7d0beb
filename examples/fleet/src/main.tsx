import { CoreAdmin, Resource } from "ra-core";
import { lazy, type ReactNode, StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { createBrowserRouter } from "react-router";
import { RouterProvider } from "react-router/dom";
import { withAssistant } from "./assistant.tsx";
import { Layout } from "./layout.tsx";
import { authProvider, dataProvider, queryClient } from "./providers.ts";
import "./styles.css";

const VehicleList = lazy(() => import("./pages/vehicle-list.tsx"));
const VehicleCreate = lazy(() => import("./pages/vehicle-create.tsx"));
const VehicleEdit = lazy(() => import("./pages/vehicle-edit.tsx"));
const RepairBoard = lazy(() => import("./pages/repair-board.tsx"));
const DepotList = lazy(() => import("./pages/depot-list.tsx"));

function Admin(): ReactNode {
  return (
    <CoreAdmin {...{ authProvider, dataProvider, queryClient }} layout={Layout} disableTelemetry>
      <Resource name="vehicles" list={VehicleList} create={VehicleCreate} edit={VehicleEdit} />
      <Resource name="repairs" list={RepairBoard} />
      <Resource name="depots" list={DepotList} />
    </CoreAdmin>
  );
}

const router = createBrowserRouter([{ path: "*", Component: Admin }]);

createRoot(document.getElementById("root") as HTMLElement).render(
  <StrictMode>{withAssistant(router, <RouterProvider router={router} />)}</StrictMode>,
);
