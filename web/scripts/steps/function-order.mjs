// gzip finds a repeat only within 32 KB, so a module is smaller when functions that look alike lie side by side.
import { Buffer } from "node:buffer";

const CODE_SECTION = 10;
/** Functions are compared by the runs of this many bytes that they share. */
const RUN = 6;
/** Each function is chosen for its likeness to this many bytes before it. Near repeats are the cheapest. */
const RECENT = 12_000;

/** A module that has no names, with names that wasm-opt's `--reorder-functions-by-name` sorts into such an order. */
export function namedByLikeness(wasm) {
  const imported = WebAssembly.Module.imports(new WebAssembly.Module(wasm)).filter(({ kind }) => kind === "function");
  const ranks = [];
  orderByLikeness(functionBodies(wasm)).forEach((index, rank) => (ranks[index] = String(rank).padStart(7, "0")));
  const names = ranks.flatMap((rank, index) => [...number(imported.length + index), ...text(rank)]);
  const functionNames = [1, ...sized([...number(ranks.length), ...names])];
  return Buffer.concat([wasm, Buffer.from([0, ...sized([...text("name"), ...functionNames])])]);
}

const number = (value) => (value < 128 ? [value] : [128 | (value & 127), ...number(value >> 7)]);
const sized = (bytes) => [...number(bytes.length), ...bytes];
const text = (name) => sized([...Buffer.from(name)]);

function functionBodies(wasm) {
  let at = 8;
  const readNumber = () => (wasm[at] < 128 ? wasm[at++] : (wasm[at++] & 127) + 128 * readNumber());
  const readSized = () => {
    const size = readNumber();
    return wasm.subarray(at, (at += size));
  };
  while (wasm[at++] !== CODE_SECTION) readSized();
  readNumber();
  return Array.from({ length: readNumber() }, readSized);
}

/** For each body, its runs that another has too. A rare run says more, so it weighs more. */
function sharedRuns(bodies) {
  const known = new Map();
  const runs = bodies.map((body, index) => {
    const own = [];
    for (let at = 0; at + RUN <= body.length; at++) {
      const bytes = body.toString("latin1", at, at + RUN);
      if (!known.has(bytes)) known.set(bytes, { holders: [], recent: 0 });
      const run = known.get(bytes);
      if (run.holders.at(-1) === index) continue;
      run.holders.push(index);
      own.push(run);
    }
    return own;
  });
  for (const run of known.values()) run.weight = run.holders.length ** -0.5;
  return runs.map((own) => own.filter(({ holders }) => holders.length > 1));
}

/** Greedy: next comes the body that has the largest share of its runs among the recent ones. */
function orderByLikeness(bodies) {
  const runs = sharedRuns(bodies);
  const totals = runs.map((own) => own.reduce((sum, { weight }) => sum + weight, 1));
  const shares = new Float64Array(bodies.length);
  const count = (index, step) => {
    for (const run of runs[index]) {
      const changed = run.recent === 0 || run.recent + step === 0;
      run.recent += step;
      if (changed) for (const holder of run.holders) shares[holder] += (step * run.weight) / totals[holder];
    }
  };
  const order = [];
  for (let oldest = 0, recentBytes = 0; order.length < bodies.length;) {
    const next = shares.reduce((best, share, index) => (share > shares[best] ? index : best), 0);
    order.push(next);
    shares[next] = -Infinity;
    count(next, 1);
    recentBytes += bodies[next].length;
    while (recentBytes > RECENT && order[oldest] !== next) {
      recentBytes -= bodies[order[oldest]].length;
      count(order[oldest++], -1);
    }
  }
  return order;
}
