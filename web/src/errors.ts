import type { Failure } from "../generated/protocol.ts";
import type { AlidadeError } from "./api.ts";

export function refusal(kind: string, message: string, server?: string): AlidadeError {
  return Object.assign(new Error(message), { name: "AlidadeError", kind }, server === undefined ? {} : { server });
}

export function fromFailure({ kind, message, server }: Failure): AlidadeError {
  return refusal(kind, message.text, server);
}

/** Rust throws a `Failure` as JSON; a service throws an error with a `kind`; anything else is a fault of ours. */
export function fromThrown(thrown: unknown): AlidadeError {
  if (typeof thrown === "string" && thrown.startsWith("{")) return fromFailure(JSON.parse(thrown) as Failure);
  const { kind, message } = Object(thrown) as Partial<AlidadeError>;
  return refusal(typeof kind === "string" ? kind : "internal", message ?? String(thrown));
}

/** For an instance that has trapped. A trap without a panic is nearly always a failed allocation. */
export function crash(thrown: unknown, panicMessage: () => string): AlidadeError {
  let panic = "";
  try {
    panic = panicMessage();
  } catch {
    // The instance is past answering.
  }
  if (!panic && thrown instanceof WebAssembly.RuntimeError && thrown.message.includes("unreachable")) {
    return refusal(
      "out_of_memory",
      "There was not enough memory for this. Nothing was changed; try a smaller part of the data.",
    );
  }
  return refusal(
    "crashed",
    `Alidade hit a fault of its own, and nothing was changed: ${panic || fromThrown(thrown).message}`,
  );
}
