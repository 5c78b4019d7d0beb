// An app with as many routes and tools as are asked for, each about something else.

import { type AppOptions, anyRouter, createApp, lend } from "../client-js/src/index.ts";

const AREAS = "sales support billing warehouse payroll legal marketing fleet research security".split(" ");
const THINGS = `ticket asset vendor contract site shift invoice team badge permit survey campaign
  forecast voucher pallet licence audit budget meeting template`.split(/\s+/);
const VERBS =
  "close reopen assign flag duplicate archive approve reject print merge lock rename export share pin".split(
    " ",
  );

const id = { type: "object", properties: { id: { type: "string" } }, required: ["id"] };

export const ROUTES = AREAS.flatMap((area) =>
  THINGS.flatMap((thing) => {
    const [path, name] = [`/${area}/${thing}s`, `${area} ${thing}`];
    return [
      { path, title: `All ${name}s`, purpose: `Lists every ${name}, with filters and sorting.` },
      {
        path: `${path}/:id`,
        title: `One ${name}`,
        purpose: `The details and history of one ${name}.`,
        params: id,
      },
      { path: `${path}/new`, title: `New ${name}`, purpose: `The form that adds a ${name}.` },
    ];
  }),
);

export function bigApp({
  routes = 3,
  tools = 0,
  ...options
}: { routes?: number; tools?: number } & Omit<AppOptions, "router">) {
  const state = { address: "/sales/tickets", ran: [] as string[] };
  const reports = {
    path: "/reports",
    title: "Reports",
    purpose: "Figures by month.",
    actions: ["Download a spreadsheet"],
  };
  const router = anyRouter({
    routes: [...ROUTES.slice(0, routes - 1), reports],
    go: async (address) => void Object.assign(state, { address }),
    address: () => state.address,
  });
  const app = createApp({ router, ...options });
  const actions = THINGS.flatMap((thing) =>
    VERBS.map((verb) => ({
      name: `${verb}-${thing}`,
      title: `${verb} a ${thing}`,
      description: `Use this to ${verb} the ${thing} that is selected.`,
      confirm: false,
      run: () => void state.ran.push(`${verb}-${thing}`),
    })),
  );
  lend(app, { actions: actions.slice(0, tools) });
  return { app, state };
}
