import { useGetList } from "ra-core";
import type { ReactNode } from "react";
import type { Depot } from "../seed.ts";

export default function DepotList(): ReactNode {
  const { data = [] } = useGetList<Depot>("depots", { sort: { field: "name", order: "ASC" } });
  return (
    <>
      <h1>Depots</h1>
      <ul>
        {data.map(({ id, name }) => (
          <li key={id}>{name}</li>
        ))}
      </ul>
    </>
  );
}
