// Looks into the SQLite files that workerd keeps for one class of Durable Object.

import { copyFileSync, existsSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";

export type Row = Record<string, unknown>;

/** An object without the queried table gives no rows. */
export function readRows(folder: string, sql: string): Row[] {
  return databases(folder).flatMap((file) => query(file, sql));
}

/** Replaces our tables in every object of the class. workerd must not be running. */
export function replaceTables(folder: string, sql: string) {
  for (const file of databases(folder)) {
    const database = new DatabaseSync(file);
    const ours = database
      .prepare("SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT GLOB '_*'")
      .all();
    database.exec(ours.map(({ name }) => `DROP TABLE ${name};`).join("") + sql);
    database.close();
  }
}

/** SQLite removes the write-ahead log on closing, so the log exists only while the object is in memory. */
export function openDatabases(folder: string): string[] {
  return databases(folder).filter((file) => existsSync(`${file}-wal`));
}

function databases(folder: string): string[] {
  if (!existsSync(folder)) return [];
  return readdirSync(folder)
    .filter((name) => /^[0-9a-f]{64}\.sqlite$/.test(name))
    .map((name) => join(folder, name));
}

/** Reads a copy, so as to take no lock that workerd could run into. */
function query(file: string, sql: string): Row[] {
  const scratch = mkdtempSync(join(tmpdir(), "lendhand-rows-"));
  const copy = join(scratch, "copy.sqlite");
  let database: DatabaseSync | undefined;
  try {
    copyFileSync(file, copy);
    if (existsSync(`${file}-wal`)) copyFileSync(`${file}-wal`, `${copy}-wal`);
    database = new DatabaseSync(copy);
    return database.prepare(sql).all();
  } catch (error) {
    if (String(error).includes("no such table")) return [];
    throw error;
  } finally {
    database?.close();
    rmSync(scratch, { recursive: true });
  }
}
