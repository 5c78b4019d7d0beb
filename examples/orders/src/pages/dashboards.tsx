import { type UseQueryOptions, useQuery } from "@tanstack/react-query";
import { createRoute, Link, useNavigate } from "@tanstack/react-router";
import { declarePayload } from "lendhand";
import type { ReactNode } from "react";
import { z } from "zod";
import { queryClient, Table } from "../data/client.ts";
import { Tile, TileSpec } from "../parts/tile.tsx";
import { rootRoute } from "./root.tsx";

const Spec = z.object({ title: z.string().min(1).max(60), tiles: z.array(TileSpec).min(1).max(8) });
type Dashboard = z.infer<typeof Spec> & { id: string; unsaved?: true };

const PREVIEW_ID = "preview";
const dashboards = new Table<Dashboard>("dashboards");

function dashboardQuery(id: string): UseQueryOptions<Dashboard> {
  // The preview exists only in the cache, so no refetch may go looking for it.
  const staleTime = id === PREVIEW_ID ? "static" : 0;
  return { queryKey: ["dashboard", id], queryFn: () => dashboards.get(id), staleTime };
}

declarePayload({
  name: "dashboard",
  title: "Dashboard",
  description: "A dashboard of order figures and charts.",
  input: Spec,
  label: (spec) => spec.title,
  async run(spec, app) {
    queryClient.setQueryData(dashboardQuery(PREVIEW_ID).queryKey, { ...spec, id: PREVIEW_ID, unsaved: true });
    await app.go({ to: "/dashboards/$id", params: { id: PREVIEW_ID } });
  },
});

const starters = ["Make a dashboard of revenue and late orders by region"];

export const dashboardsRoute = createRoute({
  getParentRoute: () => rootRoute,
  path: "/dashboards",
  component: Dashboards,
  staticData: {
    view: { title: "Dashboards", purpose: "The saved dashboards.", makes: ["dashboard"], starters },
  },
});

export const dashboardRoute = createRoute({
  getParentRoute: () => rootRoute,
  path: "/dashboards/$id",
  component: DashboardPage,
  staticData: { view: { title: "Dashboard", purpose: "One dashboard.", makes: ["dashboard"], starters } },
});

function Dashboards(): ReactNode {
  const { data = [] } = useQuery({ queryKey: ["dashboards"], queryFn: () => dashboards.all() });
  return (
    <>
      <h1>Dashboards</h1>
      {data.length === 0 && <p className="muted">No dashboards yet. Ask the assistant for one.</p>}
      {data.map(({ id, title }) => (
        <p key={id} className="tile">
          <Link to="/dashboards/$id" params={{ id }}>
            {title}
          </Link>
        </p>
      ))}
    </>
  );
}

function DashboardPage(): ReactNode {
  const { id } = dashboardRoute.useParams();
  const query = dashboardQuery(id);
  const { data, error } = useQuery(query);
  const navigate = useNavigate();
  if (!data) return error && <p role="alert">{error.message}</p>;
  const { title, tiles, unsaved } = data;

  function remove(gone: TileSpec): void {
    const change = { tiles: tiles.filter((tile) => tile !== gone) };
    if (unsaved) queryClient.setQueryData(query.queryKey, { ...data, ...change });
    else void dashboards.patch(id, change);
  }
  async function save(): Promise<void> {
    const saved = await dashboards.create({ title, tiles });
    await navigate({ to: "/dashboards/$id", params: { id: saved.id }, replace: true });
  }
  return (
    <>
      <header className="page-head">
        <h1>
          {title}{" "}
          {unsaved && (
            <span className="badge" data-tone="unsaved">
              Unsaved
            </span>
          )}
        </h1>
        {unsaved && (
          <button type="button" className="primary" onClick={save}>
            Save
          </button>
        )}
      </header>
      <div className="tiles wide">
        {tiles.map((tile) => (
          <Tile key={`${tile.measure} ${tile.by}`} spec={tile} remove={() => remove(tile)} />
        ))}
      </div>
    </>
  );
}
