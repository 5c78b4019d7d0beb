import { useFilters, useSort } from "lendhand/react";
import { CanAccess, ListBase, useListContext } from "ra-core";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { VEHICLE_ORDERS, VehicleFilters } from "../actions.ts";
import { Reference } from "../parts/reference.tsx";
import { STATUSES, type Vehicle } from "../seed.ts";

export default function VehicleList(): ReactNode {
  return (
    // With a store, Back to an address with no filter would bring the stored one back.
    <ListBase storeKey={false} perPage={25} sort={{ field: "plate", order: "ASC" }}>
      <Table />
    </ListBase>
  );
}

function Table(): ReactNode {
  const {
    data = [],
    total,
    page,
    setPage,
    hasNextPage,
    filterValues,
    setFilters,
    setSort,
  } = useListContext<Vehicle>();
  const sortBy = (field: string, isRising: boolean): void =>
    setSort({ field, order: isRising ? "ASC" : "DESC" });
  useFilters({ schema: VehicleFilters, values: filterValues, apply: setFilters });
  useSort({
    fields: VEHICLE_ORDERS,
    apply: ({ field, direction }) => sortBy(field, direction === "asc"),
  });
  return (
    <>
      <header>
        <h1>
          Vehicles <small>{total}</small>
        </h1>
        <select
          aria-label="Status"
          value={filterValues.status ?? ""}
          onChange={({ target }) => setFilters({ ...filterValues, status: target.value })}
        >
          <option value="">Any status</option>
          {STATUSES.map((status) => (
            <option key={status}>{status}</option>
          ))}
        </select>
        <Link to="/vehicles/create">New vehicle</Link>
      </header>
      <table>
        <thead>
          <tr>
            <th>
              <button type="button" onClick={() => sortBy("plate", true)}>
                Plate
              </button>
            </th>
            <th>Model</th>
            <th>Depot</th>
            <th>Status</th>
            <th>
              <button type="button" onClick={() => sortBy("mileage", false)}>
                Mileage
              </button>
            </th>
            <th aria-label="Actions" />
          </tr>
        </thead>
        <tbody>
          {data.map((vehicle) => (
            <tr key={vehicle.id}>
              <td>
                {typeof vehicle.photo === "string" && <img src={vehicle.photo} alt="" />} {vehicle.plate}
              </td>
              <td>{vehicle.model}</td>
              <td>
                <Reference resource="depots" id={vehicle.depot_id} field="name" />
              </td>
              <td>{vehicle.status}</td>
              <td>{vehicle.mileage.toLocaleString("en-GB")}</td>
              <td>
                <CanAccess action="edit" record={vehicle}>
                  <Link to={`/vehicles/${vehicle.id}`} aria-label={`Edit ${vehicle.plate}`}>
                    Edit
                  </Link>
                </CanAccess>
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      <footer>
        <button type="button" disabled={page === 1} onClick={() => setPage(page - 1)}>
          Previous
        </button>
        <button type="button" disabled={!hasNextPage} onClick={() => setPage(page + 1)}>
          Next
        </button>
      </footer>
    </>
  );
}
