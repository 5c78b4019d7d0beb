import { useGetIdentity } from "ra-core";
import { type ReactNode, Suspense } from "react";
import { NavLink } from "react-router";

export function Layout({ children }: { children: ReactNode }): ReactNode {
  const { identity } = useGetIdentity();
  return (
    <div className="app">
      <nav aria-label="Pages">
        <strong>Fleet</strong>
        <NavLink to="/vehicles">Vehicles</NavLink>
        <NavLink to="/repairs">Repairs</NavLink>
        <NavLink to="/depots">Depots</NavLink>
        <small>{identity?.fullName}</small>
      </nav>
      <main>
        <Suspense fallback={<p>Loading…</p>}>{children}</Suspense>
      </main>
    </div>
  );
}
