// What the assistant is told of the routes, and what it can do.

import { type Action, defineLookup, type ListedRoute } from "lendhand";
import type { ResourceOptions } from "lendhand/react-admin";
import { z } from "zod";
import { dataProvider } from "./providers.ts";
import { type Repair, STAGES, STATUSES, type Vehicle } from "./seed.ts";

export const VehicleFilters = z.object({ status: z.enum(STATUSES).optional(), model: z.string().optional() });
export const VEHICLE_ORDERS = ["plate", "mileage"];

export const routes: ListedRoute[] = [
  {
    path: "/vehicles",
    title: "Vehicles",
    purpose: "Every vehicle. It filters by status and model, and sorts.",
    filters: VehicleFilters,
    sort: VEHICLE_ORDERS,
    starters: ["Show the retired vehicles", "Move the first repair to done"],
  },
  {
    path: "/vehicles/create",
    title: "New vehicle",
    purpose: "A form for a new vehicle.",
    starters: ["Fill in the rest of this form"],
  },
  {
    path: "/vehicles/:id",
    title: "Vehicle",
    purpose: "A form that edits one vehicle.",
    params: z.object({ id: z.int() }),
  },
  {
    path: "/repairs",
    title: "Repairs",
    purpose: "A board of repairs by stage. Repairs are moved here.",
    search: z.object({ id: z.int().optional().describe("Opens this repair") }),
    starters: ["Move the first repair to done"],
  },
  { path: "/depots", title: "Depots", purpose: "Every depot." },
];

/** The data provider keeps the id that it is given, so Undo brings a deleted record back as it was. */
export const RESOURCES: Record<string, ResourceOptions> = {
  vehicles: { label: "plate", keepsIds: true },
  repairs: { keepsIds: true, link: ({ id }) => ({ to: "/repairs", search: { id } }) },
  depots: { page: false, readOnly: true },
};

export const findVehicle = defineLookup({
  name: "find-vehicle",
  title: "Find a vehicle",
  description: "Finds a vehicle that is not on screen, by its plate.",
  input: z.object({ plate: z.string() }),
  async run({ plate }) {
    const filter = { plate: plate.replace(/\s/g, "").toUpperCase() };
    const { data } = await dataProvider.getList<Vehicle>("vehicles", {
      filter,
      pagination: { page: 1, perPage: 10 },
      sort: { field: "id", order: "ASC" },
    });
    return {
      items: data.map(({ id, plate: label, model, status, mileage, keeper_email }) => ({
        id,
        label,
        model,
        status,
        mileage,
        keeper_email,
      })),
    };
  },
});

const Move = z.object({ id: z.int(), stage: z.enum(STAGES) });
const repair = async (id: number): Promise<Repair> =>
  (await dataProvider.getOne<Repair>("repairs", { id })).data;

export const moveRepair = (
  move: (id: number, stage: string) => Promise<unknown>,
): Action<z.infer<typeof Move>> => ({
  name: "move-repair",
  title: "Move a repair",
  description: "Moves a repair to another stage.",
  input: Move,
  confirm: async ({ id, stage }) => `Move “${(await repair(id)).title}” to ${stage}?`,
  done: ({ id, stage }) => `Moved repair ${id} to ${stage}`,
  async run({ id, stage }) {
    const was = { stage: (await repair(id)).stage };
    await move(id, stage);
    return { was };
  },
});
