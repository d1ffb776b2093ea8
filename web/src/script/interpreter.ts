// The job worker's script interpreter. Jobs are synchronous and a sandbox takes an await to make, so a job first asks
// the `quickjs` service for one.
import { loadLibrary, loadOnDemand } from "../platform.ts";
import type { Host, newSandbox, Sandbox } from "./sandbox.ts";

let engine: WebAssembly.Module | undefined;
let unused: Sandbox | undefined;

export async function quickjsService(): Promise<Uint8Array> {
  engine ??= await loadLibrary("quickjs");
  const code = await loadOnDemand<{ newSandbox: typeof newSandbox }>("quickjs");
  unused ??= await code.newSandbox(engine);
  return new Uint8Array();
}

/** What `crate/wasm/src/script.rs` calls. */
export const interpreter = {
  run(code: string, compileOnly: boolean, host: Host): string {
    const sandbox = unused;
    if (!sandbox) throw new Error("A job ran a script without asking for a sandbox.");
    unused = undefined;
    return sandbox(code, compileOnly, host);
  },
};
