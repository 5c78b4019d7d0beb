import { useQuery } from "@tanstack/react-query";
import { createRoute } from "@tanstack/react-router";
import { useProposal } from "lendhand/react";
import { type FormEvent, type ReactNode, useState } from "react";
import { api, queryClient } from "../data/client.ts";
import { customersQuery, Segment } from "../data/shop.ts";
import { notify } from "../parts/notices.tsx";
import { NumberField } from "../parts/number-field.tsx";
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

const write = (rules: Proposal): Promise<Proposal> => send({ ifRevision: rules.baseRevision, rules });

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
    { write },
  );
  const [discards, setDiscards] = useState(0);
  if (!proposal) return stored.error && <p role="alert">{stored.error.message}</p>;

  const { baseRevision, tiers, excluded } = proposal;
  const report = (error: Error): void => notify(error.message);
  function submit(event: FormEvent): void {
    event.preventDefault();
    save(write).catch(report);
  }
  // What is typed and not saved is the last change, even if it is no number.
  function undo(form: HTMLFormElement | null): void {
    if (!isEdited && form?.checkValidity())
      return void save(() => send({ ifRevision: baseRevision })).catch(report);
    discard();
    setDiscards(discards + 1);
  }
  const toggle = (segment: string): void =>
    edit({
      ...proposal,
      excluded: Segment.options.filter((other) => excluded.includes(other) !== (other === segment)),
    });
  const field = (tier: Proposal["tiers"][number], key: "minSpend" | "percent", label: string): ReactNode => (
    <NumberField
      label={`${tier.name} ${label}`}
      value={tier[key]}
      change={(value) =>
        edit({
          ...proposal,
          tiers: tiers.map((other) => (other === tier ? { ...tier, [key]: value } : other)),
        })
      }
    />
  );
  const placed = Map.groupBy(
    customers.filter(({ segment }) => !excluded.includes(segment)),
    ({ spend }) => tiers.findLast(({ minSpend }) => spend >= minSpend),
  );
  return (
    <form className="page" onSubmit={submit}>
      <header className="page-head">
        <h1>
          Discount tiers{" "}
          <small>
            Revision {baseRevision}
            {isEdited && ", edited"}
          </small>
        </h1>
        <span>
          <button
            type="button"
            disabled={baseRevision === 1 && !isEdited}
            onClick={({ currentTarget }) => undo(currentTarget.form)}
          >
            Undo
          </button>{" "}
          <button type="submit" className="primary" disabled={!isEdited}>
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
        <tbody key={discards}>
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
    </form>
  );
}
