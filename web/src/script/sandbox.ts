// One run of one script, in a QuickJS instance with a memory of its own. Its only way out is the `Host` function.
import variant from "@jitl/quickjs-wasmfile-release-sync";
import {
  newQuickJSWASMModuleFromVariant,
  newVariant,
  type QuickJSContext,
  type QuickJSHandle,
  type QuickJSWASMModule,
} from "quickjs-emscripten-core";
import prelude from "./prelude.js?raw";

/** Answers with JSON for the script, or with nothing to end it. */
export type Host = (name: string, args: string, text: string) => string | undefined;

/** Runs `code`, or only compiles it, and returns an `Ending` as JSON. It can be called once. */
export type Sandbox = (code: string, compileOnly: boolean, host: Host) => string;

/** `crate/tools/src/script/ending.rs` reads it. */
interface Ending {
  end: "done" | "syntax" | "thrown" | "steps" | "time" | "memory" | "stack" | "stalled" | "stopped";
  /** Of the limit that was reached. */
  limit?: number;
  message?: string;
  line?: number;
  result?: unknown;
}

/** A step is a function call or a turn of a loop. QuickJS reports after each 10,000. */
const MOST_MILLION_STEPS = 200;
const STEPS_A_REPORT = 10_000;
const MOST_MINUTES = 5;
const MOST_MEGABYTES = 256;
const MOST_PAGES = MOST_MEGABYTES * 16;
/** About 1,100 calls. The engine's own stack, which QuickJS cannot see, has to last longer. */
const STACK_BYTES = 192 * 1024;
const MOST_LOG_LINES = 200;
const LONGEST_RESULT = 8000;

export async function newSandbox(wasmModule: WebAssembly.Module): Promise<Sandbox> {
  // QuickJS's own memory limit does not hold in WebAssembly, where it cannot tell the size of an allocation.
  const wasmMemory = new WebAssembly.Memory({ initial: 256, maximum: MOST_PAGES });
  const grow = wasmMemory.grow.bind(wasmMemory);
  let full = false;
  wasmMemory.grow = (pages) => {
    full = true;
    // The engine collects garbage before it refuses, which is slow if a script catches the error and tries again.
    if (wasmMemory.buffer.byteLength / 65536 + pages > MOST_PAGES) throw new RangeError("The sandbox is full.");
    const before = grow(pages);
    full = false;
    return before;
  };
  const options = newVariant(variant as unknown as Parameters<typeof newVariant>[0], { wasmModule, wasmMemory });
  const quickjs = await newQuickJSWASMModuleFromVariant(
    options as Parameters<typeof newQuickJSWASMModuleFromVariant>[0],
  );
  return (code, compileOnly, host) => new Run(host, () => full).toEnd(quickjs, code, compileOnly);
}

/** No handle is freed but those of calls: the whole instance is dropped afterwards. */
class Run {
  readonly #log: string[] = [];
  readonly #deadline = performance.now() + MOST_MINUTES * 60_000;
  #unlogged = 0;
  #steps = 0;
  /** Ends the script, whatever it catches. */
  #forced?: Ending;
  #own?: Ending;
  #hostFault?: { error: unknown };

  constructor(
    private readonly host: Host,
    private readonly isFull: () => boolean,
  ) {}

  toEnd(quickjs: QuickJSWASMModule, code: string, compileOnly: boolean): string {
    try {
      this.#execute(quickjs, code, compileOnly);
    } catch (error) {
      // Firefox calls it an InternalError.
      if (error instanceof RangeError || (error as Error).name === "InternalError") this.#own = { end: "stack" };
      else if (!this.#spend(0)) throw error;
    }
    // The core has trapped, and must not be returned to.
    if (this.#hostFault) throw this.#hostFault.error;
    if (this.isFull()) this.#spend(0);
    const ending = this.#forced ?? this.#own ?? { end: "stalled" };
    const whole = (_: string, value: unknown) =>
      typeof value === "string" ? value.replace(/\p{Cs}/gu, "\ufffd") : value;
    return JSON.stringify({ ...ending, log: this.#log, unlogged: this.#unlogged }, whole);
  }

  #execute(quickjs: QuickJSWASMModule, code: string, compileOnly: boolean): void {
    const runtime = quickjs.newRuntime({
      maxStackSizeBytes: STACK_BYTES,
      interruptHandler: () => this.#spend(STEPS_A_REPORT),
    });
    const context = runtime.newContext();
    // The script starts on the first line, so that line numbers are its own.
    const source = `(async function () {${code}\n})`;
    const compiled = context.evalCode(source, "script", { type: "global", compileOnly: true });
    if (compiled.error) return this.#threw("syntax", context, compiled.error);
    if (compileOnly) return void (this.#own = { end: "done" });

    const exported = context.evalCode(prelude, "prelude", { type: "module" }).unwrap();
    const host = context.newFunction("host", (...args) => {
      const [name, json, text] = args.map((arg) => context.getString(arg));
      return context.newString(this.#answer(name, json, text) ?? '{"error":"The script has ended."}');
    });
    const start = context.callFunction(context.getProp(exported, "prepare"), context.undefined, host).unwrap();
    const script = context.evalCode(source, "script", { type: "global" });
    if (script.error) return this.#threw("thrown", context, script.error);
    context.callFunction(start, context.undefined, script.value);
    // Settling a promise takes as long as some 50 steps.
    while (runtime.hasPendingJob() && !this.#spend(1000 * 50)) runtime.executePendingJobs(1000).dispose();
  }

  #answer(name: string, json: string, text: string): string | undefined {
    // Moving text in and out takes time that QuickJS does not count.
    if (this.#spend(100 + (json.length + text.length) / 10)) return undefined;
    if (name === "log") {
      if (this.#log.length < MOST_LOG_LINES) this.#log.push(String(JSON.parse(json)).slice(0, 2000));
      else this.#unlogged++;
    } else if (name === "end") {
      const { thrown, result } = JSON.parse(json) as { thrown?: { message: string; stack: string }; result?: unknown };
      const short =
        json.length > LONGEST_RESULT ? `${JSON.stringify(result ?? null).slice(0, LONGEST_RESULT)}… (cut)` : result;
      this.#own = thrown ? failure("thrown", thrown.message, thrown.stack) : { end: "done", result: short };
    } else {
      try {
        const reply = this.host(name, json, text);
        if (reply !== undefined) return this.#spend(1000 + reply.length / 10) ? undefined : reply;
      } catch (error) {
        this.#hostFault = { error };
      }
      this.#forced = { end: "stopped" };
    }
    return undefined;
  }

  /** Whether the script has to end. */
  #spend(steps: number): boolean {
    this.#steps += steps;
    if (this.isFull()) this.#forced ??= { end: "memory", limit: MOST_MEGABYTES };
    if (this.#steps > MOST_MILLION_STEPS * 1e6) this.#forced ??= { end: "steps", limit: MOST_MILLION_STEPS };
    if (performance.now() > this.#deadline) this.#forced ??= { end: "time", limit: MOST_MINUTES };
    return this.#forced !== undefined;
  }

  #threw(end: Ending["end"], context: QuickJSContext, error: QuickJSHandle): void {
    const { name, message, stack } = Object(context.dump(error)) as Partial<Error>;
    this.#own = failure(end, `${name}: ${message}`, stack);
  }
}

function failure(end: Ending["end"], message: unknown, stack: unknown): Ending {
  if (/^\w+Error: stack overflow$/.test(String(message))) return { end: "stack" };
  if (message === "InternalError: out of memory") return { end: "memory", limit: MOST_MEGABYTES };
  const line = /\bscript:(\d+)/.exec(String(stack))?.[1];
  return { end, message: String(message).slice(0, 2000), line: line === undefined ? undefined : Number(line) };
}
