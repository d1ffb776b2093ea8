// The project as a host's tool sees it. Each call is a job of `call_for_host` (crate/tools/src/host.rs), whose edits
// are gathered here and committed by no one: the session gets them as the outcome of the tool's step.

import type { Failure, Layer, Manifest, OutputFile, Receipt } from "../../generated/protocol.ts";
import type { ToolProject } from "../api.ts";
import { fromFailure, refusal } from "../errors.ts";
import { layerInfo, operationsOf, type Perform } from "../operations.ts";
import type { JobResult } from "../threads/messages.ts";

/** Runs a job in a worker, and stores its chunks. */
export type RunJob = (job: string, attachments: Blob[], signal: AbortSignal) => Promise<JobResult>;

interface Outcome {
  files: OutputFile[];
  report: {
    receipt: Receipt;
    facts: { written: string[] };
    values: { result: Record<string, unknown>; layers: Layer[]; edits: string; reads: string };
  };
}

export class Draft {
  /** JSON, as Rust wrote it. */
  edits = "[]";
  reads = "[]";
  layers: Layer[];
  /** The ids of the layers that were given data. */
  readonly written = new Set<string>();
  readonly receipt: Receipt = { rows_in: null, rows_out: null, notes: [], warnings: [], unmatched: [] };
  /** Our own errors, which know what in them is private, in case the tool lets one through. */
  readonly failures = new Map<unknown, Failure>();
  readonly #job: string;
  readonly #run: RunJob;
  readonly #signal: AbortSignal;
  #queue: Promise<unknown> = Promise.resolve();

  constructor(job: string, run: RunJob, signal: AbortSignal) {
    [this.#job, this.#run, this.#signal] = [job, run, signal];
    this.layers = (JSON.parse(job) as { project: Manifest }).project.layers;
  }

  /** Gives `work` a project on which it may do as much as `safety` allows, until it has settled. */
  async lend<Result>(safety: string, work: (project: ToolProject) => Result): Promise<Awaited<Result>> {
    let isOver = false;
    const inTurn = <Value>(act: () => Value | Promise<Value>): Promise<Value> => {
      if (isOver) return Promise.reject(refusal("closed", "The tool has returned, so its project is closed."));
      const done = this.#queue.then(act);
      this.#queue = done.catch(() => {});
      return done;
    };
    const operations = operationsOf((_, call, options) => inTurn(() => this.#perform(safety, call, options)));
    try {
      return await work({ ...operations, layers: () => inTurn(() => this.layers.map(layerInfo)) });
    } finally {
      isOver = true;
      await this.#queue;
    }
  }

  async #perform(
    safety: string,
    call: Parameters<Perform>[1],
    { attachments = [], signal: own }: Parameters<Perform>[2],
  ): ReturnType<Perform> {
    const signal = AbortSignal.any(own ? [this.#signal, own] : [this.#signal]);
    if (signal.aborted) throw refusal("cancelled", "It was cancelled, and nothing was changed.");
    const rights = { may_write: safety !== "read", may_destroy: safety === "destructive" };
    const args = { ...call, ...rights, job: this.#job, edits: this.edits, reads: this.reads };
    const job = { ...(JSON.parse(this.#job) as object), tool: "call_for_host", args, rehearsal: false };
    const made = await this.#run(JSON.stringify(job), attachments, signal);
    const answer = JSON.parse(made.result) as { Ok: Outcome } | { Err: Failure };
    if ("Err" in answer) {
      const error = fromFailure(answer.Err);
      this.failures.set(error, answer.Err);
      throw error;
    }
    const { receipt, facts, values } = answer.Ok.report;
    if (values.edits !== this.edits) {
      this.receipt.notes.push(...receipt.notes);
      this.receipt.warnings.push(...receipt.warnings);
    }
    ({ edits: this.edits, reads: this.reads, layers: this.layers } = values);
    for (const id of facts.written) this.written.add(id);
    const bytes = new Map(made.files as [string, Uint8Array<ArrayBuffer>][]);
    return {
      result: values.result,
      layers: this.layers.filter(({ id }) => facts.written.includes(id)),
      notes: [...receipt.notes, ...receipt.warnings],
      written: answer.Ok.files.map(({ key, name, media_type: type }) => new File([bytes.get(key)!], name, { type })),
    };
  }
}
