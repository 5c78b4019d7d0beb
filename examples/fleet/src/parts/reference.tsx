import { useGetOne } from "ra-core";
import type { ReactNode } from "react";

/** One field of another record. */
export function Reference({
  resource,
  id,
  field,
}: {
  resource: string;
  id: number;
  field: string;
}): ReactNode {
  return useGetOne(resource, { id }).data?.[field];
}
