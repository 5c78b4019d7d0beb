import { QueryClient } from "@tanstack/react-query";

/** Empty under `scripts/dev`, where Vite passes the Worker's routes on. */
export const WORKER_URL: string = import.meta.env.VITE_WORKER_URL ?? "";

/** Stands in for the app's sign-in. Under `scripts/dev` there is none, and the Worker lets anyone in. */
export function token(): string | undefined {
  return localStorage.getItem("orders-example:token") ?? undefined;
}

/** Calls one of the Worker's own routes. Throws a sentence for the person. */
export async function api<Answer>(path: string, body?: string): Promise<Answer> {
  const headers: HeadersInit = token() ? { authorization: `Bearer ${token()}` } : {};
  const response = await fetch(WORKER_URL + path, {
    method: body === undefined ? "GET" : "POST",
    headers,
    body,
  }).catch(() => undefined);
  if (response?.ok) return response.json();
  if (response?.status === 401) throw new Error("Sign in again, and then try once more.");
  throw new Error(
    response?.status === 422 ? await response.text() : "The shop cannot be reached, so please try again.",
  );
}

export const queryClient = new QueryClient({ defaultOptions: { queries: { retry: false } } });

/** Stands in for the app's API: a table in localStorage, behind a short delay. */
export class Table<Row extends { id: string }> {
  readonly #name: string;
  readonly #seed: Row[];

  constructor(name: string, seed: Row[] = []) {
    this.#name = `orders-example:${name}`;
    this.#seed = seed;
  }

  async all(): Promise<Row[]> {
    await new Promise((resolve) => setTimeout(resolve, 40));
    return this.#rows();
  }

  async get(id: string): Promise<Row> {
    const row = (await this.all()).find((candidate) => candidate.id === id);
    if (!row) throw new Error(`There is no record ${id}.`);
    return row;
  }

  async create(fields: Omit<Row, "id">): Promise<Row> {
    const row = { ...fields, id: crypto.randomUUID().slice(0, 8) } as Row;
    await this.#write([...this.#rows(), row]);
    return row;
  }

  async patch(id: string, fields: Partial<Row>): Promise<void> {
    await this.get(id);
    await this.#write(this.#rows().map((row) => (row.id === id ? { ...row, ...fields } : row)));
  }

  #rows(): Row[] {
    return JSON.parse(localStorage.getItem(this.#name) ?? "null") ?? this.#seed;
  }

  async #write(rows: Row[]): Promise<void> {
    localStorage.setItem(this.#name, JSON.stringify(rows));
    await queryClient.invalidateQueries();
  }
}
