import * as Dialog from "@radix-ui/react-dialog";
import { useAction } from "lendhand/react";
import { useGetList, useUpdate } from "ra-core";
import type { ReactNode } from "react";
import { Link, useSearchParams } from "react-router";
import { moveRepair } from "../actions.ts";
import { Reference } from "../parts/reference.tsx";
import { type Repair, STAGES } from "../seed.ts";

export default function RepairBoard(): ReactNode {
  const { data = [] } = useGetList<Repair>("repairs", {
    pagination: { page: 1, perPage: 100 },
    sort: { field: "id", order: "ASC" },
  });
  const [search, setSearch] = useSearchParams();
  const [update] = useUpdate<Repair>();
  const open = data.find(({ id }) => String(id) === search.get("id"));
  const move = (id: number, stage: string): Promise<unknown> =>
    update("repairs", { id, data: { stage } }, { returnPromise: true });
  useAction(moveRepair(move));
  return (
    <>
      <h1>Repairs</h1>
      <div className="board">
        {STAGES.map((stage) => (
          <section key={stage} aria-label={stage}>
            <h2>{stage}</h2>
            {data
              .filter((repair) => repair.stage === stage)
              .map(({ id, title, vehicle_id, cost }) => (
                <Link key={id} to={`?id=${id}`} className="card">
                  <strong>{title}</strong>
                  <span>
                    <Reference resource="vehicles" id={vehicle_id} field="plate" /> · £{cost}
                  </span>
                </Link>
              ))}
          </section>
        ))}
      </div>
      {open && (
        <Dialog.Root open onOpenChange={() => setSearch({})}>
          <Dialog.Portal>
            <Dialog.Overlay className="overlay" />
            <Dialog.Content className="dialog">
              <Dialog.Title>{open.title}</Dialog.Title>
              <Dialog.Description>{String(open.description)}</Dialog.Description>
              <select
                aria-label="Stage"
                value={open.stage}
                onChange={({ target }) => move(open.id, target.value)}
              >
                {STAGES.map((stage) => (
                  <option key={stage}>{stage}</option>
                ))}
              </select>{" "}
              <Dialog.Close>Close</Dialog.Close>
            </Dialog.Content>
          </Dialog.Portal>
        </Dialog.Root>
      )}
    </>
  );
}
