import { useQuery } from "@tanstack/react-query";
import { createRoute, Link } from "@tanstack/react-router";
import { useAction } from "lendhand/react";
import { type ReactNode, useState } from "react";
import { z } from "zod";
import { customerQuery, notesQuery, ordersQuery } from "../data/shop.ts";
import { draftOf, NoteDialog } from "../parts/note-dialog.tsx";
import { OrderTable } from "../parts/order-table.tsx";
import { rootRoute } from "./root.tsx";

const Tab = z.enum(["orders", "notes"]);
const Search = z.object({ tab: Tab.optional() });

export const customerRoute = createRoute({
  getParentRoute: () => rootRoute,
  path: "/customers/$id",
  component: Customer,
  // Nothing that is open for one customer is carried over to the next.
  remountDeps: ({ params }) => params,
  validateSearch: Search.catch({}),
  staticData: {
    view: {
      title: "Customer",
      purpose: "One customer, with tabs for their orders and notes. Notes are added here.",
      params: z.object({
        id: z
          .string()
          .regex(/^c_\d+$/)
          .describe("From find-customer"),
      }),
      search: Search,
      cosmetic: ["tab"],
      starters: ["Add a note"],
    },
  },
});

function Customer(): ReactNode {
  const { id } = customerRoute.useParams();
  const { tab = "orders" } = customerRoute.useSearch();
  const { data: customer, error } = useQuery(customerQuery(id));
  const [writing, setWriting] = useState(() => !!draftOf(id));
  const open = (): void => setWriting(true);
  useAction(
    customer && {
      name: "new-note",
      title: "New note",
      description: "Opens the note dialog.",
      confirm: false,
      run: open,
    },
  );
  if (!customer) return error && <p role="alert">{error.message}</p>;
  return (
    <>
      <header className="page-head">
        <h1>{customer.name}</h1>
        <button type="button" className="primary" onClick={open}>
          New note
        </button>
      </header>
      <p className="muted">
        {customer.segment} · {customer.region} · {customer.email}
      </p>
      <nav className="tabs" aria-label="Tabs">
        {Tab.options.map((name) => (
          <Link key={name} from="/customers/$id" search={{ tab: name }} data-current={name === tab}>
            {name}
          </Link>
        ))}
      </nav>
      {tab === "orders" ? <Orders id={id} /> : <Notes id={id} />}
      {writing && <NoteDialog id={id} close={() => setWriting(false)} />}
    </>
  );
}

function Orders({ id }: { id: string }): ReactNode {
  return <OrderTable rows={useQuery(ordersQuery({ customerId: [id] })).data ?? []} />;
}

function Notes({ id }: { id: string }): ReactNode {
  const { data = [] } = useQuery(notesQuery(id));
  if (data.length === 0) return <p className="muted">No notes yet.</p>;
  return data.map((note) => (
    <p key={note.id} className="tile">
      {note.text}
    </p>
  ));
}
