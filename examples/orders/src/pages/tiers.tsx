import { useQuery } from "@tanstack/react-query";
import { createRoute } from "@tanstack/react-router";
import { useProposal } from "lendhand/react";
import type { MouseEvent, ReactNode } from "react";
import { api, queryClient } from "../data/client.ts";
import { customersQuery, Segment } from "../data/shop.ts";
import { notify } from "../parts/notices.tsx";
import { rootRoute } from "./root.tsx";

interface Proposal {
  baseRevision: number;
  tiers: { name: string; minSpend: number; percent: number }[];
  excluded: string[];
}

export const tiersRoute = createRoute({
  getParentRoute: () => rootRoute,
  path: "/tiers",
  component: Tiers,
  staticData: {
    view: {
      title: "Discount tiers",
      purpose: "The proposed discount tiers, which can be revised here.",
      starters: ["Leave out wholesale accounts", "Give Gold 50%", "Undo the last change"],
    },
  },
});

/** With no write, reads. A write without rules is an undo. */
async function send(write?: { ifRevision: number; rules?: Proposal }): Promise<Proposal> {
  const { proposal, declined } = await api<{ proposal?: Proposal; declined?: string }>(
    "/api/tiers",
    write && JSON.stringify(write),
  );
  if (!proposal)
    throw new Error(declined ?? "This changed while you were looking at it. Reload and try again.");
  return proposal;
}

function Tiers(): ReactNode {
  const stored = useQuery({
    queryKey: ["tiers"],
    queryFn: () => send(),
    refetchOnWindowFocus: false,
    meta: { assistant: false },
  });
  const { data: customers = [] } = useQuery(customersQuery());
  const { proposal, isEdited, edit, discard, save } = useProposal(
    "tiers",
    stored.data,
    (next) => queryClient.setQueryData(["tiers"], next),
    { write: (rules) => send({ ifRevision: rules.baseRevision, rules }) },
  );
  if (!proposal) return stored.error && <p role="alert">{stored.error.message}</p>;

  const { baseRevision, tiers, excluded } = proposal;
  const write = (rules?: Proposal): Promise<void> =>
    save(() => send({ ifRevision: baseRevision, rules })).catch((error: Error) => notify(error.message));
  // An unsaved edit is the last change. The second click of a double click would undo another.
  const undo = ({ detail }: MouseEvent): unknown => detail < 2 && (isEdited ? discard() : write());
  const toggle = (segment: string): void =>
    edit({
      ...proposal,
      excluded: Segment.options.filter((other) => excluded.includes(other) !== (other === segment)),
    });
  const field = (tier: Proposal["tiers"][number], key: "minSpend" | "percent", label: string): ReactNode => (
    <input
      type="number"
      min={0}
      aria-label={`${tier.name} ${label}`}
      value={tier[key]}
      onChange={({ target }) => {
        const change = { [key]: Math.max(0, Math.round(target.valueAsNumber) || 0) };
        edit({
          ...proposal,
          tiers: tiers.map((other) => (other === tier ? { ...tier, ...change } : other)),
        });
      }}
    />
  );
  const placed = Map.groupBy(
    customers.filter(({ segment }) => !excluded.includes(segment)),
    ({ spend }) => tiers.findLast(({ minSpend }) => spend >= minSpend),
  );
  return (
    <>
      <header className="page-head">
        <h1>
          Discount tiers{" "}
          <small>
            Revision {baseRevision}
            {isEdited && ", edited"}
          </small>
        </h1>
        <span>
          <button type="button" disabled={baseRevision === 1 && !isEdited} onClick={undo}>
            Undo
          </button>{" "}
          <button type="button" className="primary" disabled={!isEdited} onClick={() => write(proposal)}>
            Save
          </button>
        </span>
      </header>
      <fieldset className="chips filters" aria-label="Segments included">
        {Segment.options.map((segment) => (
          <button
            key={segment}
            type="button"
            aria-pressed={!excluded.includes(segment)}
            onClick={() => toggle(segment)}
          >
            {segment}
          </button>
        ))}
      </fieldset>
      <table className="tiers">
        <thead>
          <tr>
            <th>Tier</th>
            <th>From spend ($)</th>
            <th>Discount (%)</th>
            <th>Customers</th>
          </tr>
        </thead>
        <tbody>
          {tiers.map((tier) => (
            <tr key={tier.name}>
              <td>{tier.name}</td>
              <td>{field(tier, "minSpend", "spend")}</td>
              <td>{field(tier, "percent", "discount")}</td>
              <td className="muted">
                {placed
                  .get(tier)
                  ?.map(({ name }) => name)
                  .join(", ") ?? "None"}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </>
  );
}
