// A worker's loop: attempt the task, fetch what it lacks, attempt it again.

import { type Bindings, instantiate, type Worker as Core } from "../generated/core.js";
import type { Need } from "../generated/protocol.ts";
import { crash, fromThrown } from "./errors.ts";
import { parentPort, type Port } from "./platform.ts";
import { interpreter } from "./script/interpreter.ts";
import { workerServices } from "./services.ts";
import type { Ask, FromWorker, JobResult, Named, Task, ToWorker } from "./threads/messages.ts";

const PROGRESS_EVERY_MS = 100;

let port: Port;
let started: Promise<{ bindings: Bindings; core: Core }>;
let asking: { resolve(value: unknown): void; reject(error: unknown): void } | undefined;
let lastProgress = 0;

function post(message: FromWorker, transfer?: Transferable[]): void {
  port.post(message, transfer);
}

function ask<Given>(what: Ask): Promise<Given> {
  return new Promise((resolve, reject) => {
    asking = { resolve, reject };
    post({ type: "ask", ask: what });
  });
}

function progress(fraction: number): void {
  const now = performance.now();
  if (now - lastProgress < PROGRESS_EVERY_MS) return;
  lastProgress = now;
  post({ type: "progress", fraction });
}

async function fetchChunks(core: Core, missing: string[]): Promise<void> {
  for (let next = 0; next < missing.length; ) {
    const given = await ask<Named[]>({ chunks: missing.slice(next, next + 64) });
    for (const [hash, bytes] of given) core.receive(hash, bytes);
    next += given.length;
  }
}

async function meetNeeds(core: Core, needs: string[], attachments: Blob[]): Promise<void> {
  for (const [place, json] of needs.entries()) {
    const need = JSON.parse(json) as Need;
    await (workerServices[need.service]?.(need.request, attachments) ?? ask<Uint8Array>({ need })).then(
      (bytes) => core.answer(place, bytes),
      (thrown: unknown) => core.refuse(place, thrown),
    );
  }
}

async function complete(core: Core, task: Task): Promise<[JobResult | Uint8Array, Uint8Array[]]> {
  for (;;) {
    const attempted = task.type === "job" ? core.attempt(task.job, progress) : core.view(task.request);
    const { result, bytes, missing, needs } = attempted;
    const [chunks, files] = [attempted.chunks as Named[], attempted.files as Named[]];
    attempted.free();
    if (bytes) return [bytes, [bytes]];
    if (result !== undefined) return [{ result, chunks, files }, [...chunks, ...files].map(([, made]) => made)];
    await fetchChunks(core, missing);
    await meetNeeds(core, needs, task.type === "job" ? task.attachments : []);
  }
}

async function perform(task: Task): Promise<void> {
  let bindings: Bindings | undefined;
  try {
    const instance = await started;
    bindings = instance.bindings;
    const [value, made] = await complete(instance.core, task);
    post({ type: "done", value, memory: bindings.memory.buffer.byteLength }, made.map((bytes) => bytes.buffer as ArrayBuffer));
  } catch (thrown) {
    const trapped = thrown instanceof Error;
    const { kind, message } = trapped ? crash(thrown, () => bindings?.panicMessage() ?? "") : fromThrown(thrown);
    // A job that is given up halfway leaves its answers behind, so its worker is not used again either.
    post({ type: "failed", error: { kind, message }, fatal: trapped || task.type === "job" });
  }
}

void parentPort().then((parent) => {
  port = parent;
  port.onMessage((received) => {
    const message = received as ToWorker;
    switch (message.type) {
      case "start":
        started = instantiate(message.module).then((bindings) => ({ bindings, core: new bindings.Worker(interpreter) }));
        return;
      case "given":
        return asking?.resolve(message.value);
      case "denied":
        return asking?.reject(message.error);
      default:
        return void perform(message);
    }
  });
});
