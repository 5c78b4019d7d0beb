import { CreateBase, Form } from "ra-core";
import type { ReactNode } from "react";
import { VehicleFields } from "../parts/vehicle-fields.tsx";

export default function VehicleCreate(): ReactNode {
  return (
    <CreateBase redirect="list">
      <h1>New vehicle</h1>
      <Form defaultValues={{ status: "active" }}>
        <VehicleFields />
      </Form>
    </CreateBase>
  );
}
