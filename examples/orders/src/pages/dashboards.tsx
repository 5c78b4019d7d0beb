import { type UseQueryOptions, useQuery } from "@tanstack/react-query";
import { createRoute, Link, useNavigate } from "@tanstack/react-router";
import { declarePayload } from "lendhand";
import type { ReactNode } from "react";
import { z } from "zod";
import { queryClient, Table } from "../data/client.ts";
import { useOnce } from "../parts/once.ts";
import { Tile, TileSpec } from "../parts/tile.tsx";
import { rootRoute } from "./root.tsx";

const Spec = z.object({ title: z.string().min(1).max(60), tiles: z.array(TileSpec).min(1).max(8) });
type Dashboard = z.infer<typeof Spec> & { id: string; unsaved?: true };

const PREVIEW_ID = "preview";
const dashboards = new Table<Dashboard>("dashboards");

const PREVIEW_KEY = "orders-example:preview";

/** The preview is kept by the tab, so that it outlasts a reload and is never in the shop's data. */
function dashboardQuery(id: string): UseQueryOptions<Dashboard | null> {
  const preview = (): Dashboard | null => JSON.parse(sessionStorage.getItem(PREVIEW_KEY) ?? "null");
  return { queryKey: ["dashboard", id], queryFn: id === PREVIEW_ID ? preview : () => dashboards.get(id) };
}

function setPreview(spec: z.infer<typeof Spec> | null): void {
  const preview = spec && { ...spec, id: PREVIEW_ID, unsaved: true };
  sessionStorage.setItem(PREVIEW_KEY, JSON.stringify(preview));
  queryClient.setQueryData(dashboardQuery(PREVIEW_ID).queryKey, preview);
}

declarePayload({
  name: "dashboard",
  title: "Dashboard",
  description: "A dashboard of order figures and charts.",
  input: Spec,
  label: (spec) => spec.title,
  async run(spec, app) {
    setPreview(spec);
    await app.go({ to: "/dashboards/$id", params: { id: PREVIEW_ID } });
  },
});

const starters = ["Make a dashboard of revenue and late orders by region", "How do I remove a tile?"];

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
  const { data, error } = useQuery(dashboardQuery(id));
  const navigate = useNavigate();
  const save = useOnce(async (spec: z.infer<typeof Spec>) => {
    const saved = await dashboards.create(spec);
    await navigate({ to: "/dashboards/$id", params: { id: saved.id }, replace: true });
    setPreview(null);
  });
  if (data === null) {
    return (
      <>
        <h1>No preview</h1>
        <p className="muted">
          A preview stays in the tab that opened it. Open its card in the chat to see it here.
        </p>
      </>
    );
  }
  if (!data) return error && <p role="alert">{error.message}</p>;
  const { title, tiles, unsaved } = data;

  function remove(gone: TileSpec): void {
    const change = { tiles: tiles.filter((tile) => tile !== gone) };
    if (unsaved) setPreview({ title, ...change });
    else void dashboards.patch(id, change);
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
          <button type="button" className="primary" onClick={() => save({ title, tiles })}>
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
