import { EditBase, Form, useRecordContext } from "ra-core";
import type { ReactNode } from "react";
import { VehicleFields } from "../parts/vehicle-fields.tsx";
import type { Vehicle } from "../seed.ts";

export default function VehicleEdit(): ReactNode {
  return (
    <EditBase mutationMode="pessimistic">
      <Editor />
    </EditBase>
  );
}

function Editor(): ReactNode {
  const vehicle = useRecordContext<Vehicle>();
  if (!vehicle) return null;
  return (
    <Form key={vehicle.id}>
      <h1>{vehicle.plate}</h1>
      <VehicleFields />
    </Form>
  );
}
