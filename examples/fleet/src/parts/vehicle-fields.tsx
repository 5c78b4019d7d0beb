import { useLentForm } from "lendhand/react-hook-form";
import { minValue, regex, required, useGetList } from "ra-core";
import type { ReactNode } from "react";
import { useFormState } from "react-hook-form";
import { type Depot, STATUSES } from "../seed.ts";
import { Input } from "./inputs.tsx";

const NEEDED = required("This is needed.");
const PLATE = [NEEDED, regex(/^[A-Z]{2}\d{3}$/, "A plate is two capitals and three digits.")];
const MILEAGE = [NEEDED, minValue(0, "Mileage cannot be below 0.")];

export function VehicleFields(): ReactNode {
  const { data: depots = [] } = useGetList<Depot>("depots");
  const { isSubmitting } = useFormState();
  useLentForm();
  return (
    <>
      <Input source="plate" label="Plate" validate={PLATE} />
      <Input source="model" label="Model" validate={NEEDED} />
      <Input source="depot_id" label="Depot" choices={depots} validate={NEEDED} />
      <Input source="status" label="Status" choices={STATUSES.map((id) => ({ id, name: id }))} />
      <Input source="mileage" label="Mileage" type="number" validate={MILEAGE} />
      <Input source="keeper_email" label="Keeper's email" type="email" />
      <Input source="remarks" label="Remarks" />
      <button
        type="submit"
        className="primary"
        disabled={isSubmitting}
        onClick={(event) => event.detail > 1 && event.preventDefault()}
      >
        Save
      </button>
    </>
  );
}
