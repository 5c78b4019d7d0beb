import { QueryClient } from "@tanstack/react-query";
import type { AuthProvider, DataProvider } from "ra-core";
import localStorageDataProvider from "ra-data-local-storage";
import { seed } from "./seed.ts";

export const queryClient = new QueryClient();

/** Stands in for the app's API. */
export const dataProvider: DataProvider = localStorageDataProvider({
  defaultData: seed,
  localStorageKey: "fleet-example",
});

const nothing = async (): Promise<void> => {};

/** Stands in for the app's sign-in. Retired vehicles cannot be edited. */
export const authProvider: AuthProvider = {
  login: nothing,
  logout: nothing,
  checkAuth: nothing,
  checkError: nothing,
  getIdentity: async () => ({ id: "demo", fullName: "Demo", accessToken: "not-a-real-token" }),
  canAccess: async ({ action, record }) => action !== "edit" || Object(record).status !== "retired",
};
