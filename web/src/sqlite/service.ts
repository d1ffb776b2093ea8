// The job worker's SQLite. Jobs are synchronous and loading takes an await, so a job first asks the `sqlite` service.
import { loadLibrary, loadOnDemand } from "../platform.ts";
import type { Connection, startSqlite } from "./connection.ts";

let open: ((file: Uint8Array) => Connection) | undefined;

export async function sqliteService(): Promise<Uint8Array> {
  if (!open) {
    const [code, module] = await Promise.all([
      loadOnDemand<{ startSqlite: typeof startSqlite }>("sqlite"),
      loadLibrary("sqlite"),
    ]);
    open = await code.startSqlite(module);
  }
  return new Uint8Array();
}

/** What `crate/wasm/src/sqlite.rs` calls. */
export const sqlite = {
  isLoaded: () => open !== undefined,
  open(file: Uint8Array): Connection {
    if (!open) throw new Error("A job opened a database without asking for SQLite.");
    return open(file);
  },
};
