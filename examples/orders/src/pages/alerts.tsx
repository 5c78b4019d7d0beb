import { useQuery } from "@tanstack/react-query";
import { createRoute, Link, useNavigate } from "@tanstack/react-router";
import { declareDraft } from "lendhand";
import { useDraft, useUnsaved } from "lendhand/react";
import { type FormEvent, type ReactNode, useState } from "react";
import { z } from "zod";
import { api, Table } from "../data/client.ts";
import { useOnce } from "../parts/once.ts";
import { rootRoute } from "./root.tsx";

const Alert = z.object({
  name: z.string().trim().min(1).max(120),
  query: z.string().meta({
    format: "query",
    description:
      "Clauses on status, total, daysLate, customer, segment or region, joined by `and`, such as: total > 500",
  }),
  severity: z.enum(["low", "medium", "high"]),
});

const alerts = new Table<z.infer<typeof Alert> & { id: string }>("alerts");

const ALERT_DRAFT = declareDraft({
  name: "alert",
  title: "Alert",
  description: "An alert that watches orders, and fires when its query matches one.",
  input: Alert,
  label: (alert) => alert.name,
  open: { to: "/alerts/new" },
});

const starters = ["Draft me an alert for orders more than 3 days late"];

export const alertsRoute = createRoute({
  getParentRoute: () => rootRoute,
  path: "/alerts",
  component: Alerts,
  staticData: { view: { title: "Alerts", purpose: "The saved alerts.", makes: ["alert"], starters } },
});

export const newAlertRoute = createRoute({
  getParentRoute: () => rootRoute,
  path: "/alerts/new",
  component: Editor,
  staticData: { view: { title: "New alert", purpose: "The alert editor.", makes: ["alert"], starters } },
});

function Alerts(): ReactNode {
  const { data = [] } = useQuery({ queryKey: ["alerts"], queryFn: () => alerts.all() });
  return (
    <>
      <header className="page-head">
        <h1>Alerts</h1>
        <Link to="/alerts/new">New alert</Link>
      </header>
      {data.length === 0 && <p className="muted">No alerts yet.</p>}
      {data.map(({ id, name, query, severity }) => (
        <p key={id} className="tile page-head">
          <strong>{name}</strong> <code>{query}</code>
          <span className="badge" data-tone={severity}>
            {severity}
          </span>
        </p>
      ))}
    </>
  );
}

function Editor(): ReactNode {
  const draft = useDraft(ALERT_DRAFT);
  return (
    <>
      <h1>
        New alert{" "}
        <span className="badge" data-tone="unsaved">
          Unsaved
        </span>
      </h1>
      <AlertForm key={draft?.id} draft={draft?.value} />
    </>
  );
}

function AlertForm({ draft }: { draft?: z.infer<typeof Alert> }): ReactNode {
  const navigate = useNavigate();
  const [isEdited, setEdited] = useState(false);
  const [fault, setFault] = useState("");
  useUnsaved(isEdited);
  const save = useOnce(async (form: FormData) => {
    const alert = Alert.safeParse(Object.fromEntries(form));
    if (!alert.success) throw new Error("Give the alert a name.");
    await alerts.create({ ...alert.data, query: await api<string>("/api/query", alert.data.query) });
    await navigate({ to: "/alerts" });
  });
  function submit(event: FormEvent<HTMLFormElement>): void {
    event.preventDefault();
    setFault("");
    save(new FormData(event.currentTarget)).catch((error: Error) => setFault(error.message));
  }
  return (
    <form onSubmit={submit} onChange={() => setEdited(true)} className="tile">
      <label>
        Name <input name="name" required maxLength={120} defaultValue={draft?.name} />
      </label>
      <label>
        Query <input name="query" required defaultValue={draft?.query} />
      </label>
      <label>
        Severity
        <select name="severity" defaultValue={draft?.severity}>
          {Alert.shape.severity.options.map((severity) => (
            <option key={severity}>{severity}</option>
          ))}
        </select>
      </label>
      {fault && <p role="alert">{fault}</p>}
      <button type="submit" className="primary">
        Save
      </button>
    </form>
  );
}
