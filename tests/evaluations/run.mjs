// npm run evaluate -- --base-url URL --model NAME [FOLDER]
// Runs a folder of tasks against an endpoint. docs/evaluation.md has the options.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { parseArgs } from "node:util";
import { attempt, tasksIn } from "./attempt.mjs";
import { grade } from "./grade.mjs";

const text = { type: "string" };
const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    "base-url": text,
    model: text,
    dialect: { ...text, default: "openai" },
    only: { ...text, multiple: true },
    out: text,
    leeway: { ...text, default: join(import.meta.dirname, "leeway.json") },
  },
});
const [folder = join(import.meta.dirname, "tasks")] = positionals;
const { "base-url": baseUrl, dialect, only, out } = options;
const tasks = tasksIn(folder).filter(({ name }) => !only || only.some((part) => name.includes(part)));
if (!baseUrl || !options.model || tasks.length === 0) {
  console.error(tasks.length === 0 ? `There is no such task in ${folder}.` : "Give --base-url and --model.");
  process.exit(2);
}
const model = { dialect, baseUrl, model: options.model, apiKey: process.env.ALIDADE_API_KEY };
const leeway = JSON.parse(readFileSync(options.leeway, "utf8"));

async function keep(task, { files, turns, said }, result) {
  const own = join(out, task.name);
  mkdirSync(own, { recursive: true });
  for (const [name, file] of files) writeFileSync(join(own, name), Buffer.from(await file.arrayBuffer()));
  writeFileSync(join(own, "run.json"), JSON.stringify({ ...result, said, turns }, null, 2));
}

async function evaluate(task) {
  const run = await attempt(task, model);
  const faults = await grade(task, run, leeway[task.name]);
  if (faults.length > 0 && run.error) faults.unshift(run.error);
  const scripted = run.calls.some(({ tool }) => tool === "run_script");
  const refused = run.calls.filter(({ error }) => error).length;
  const result = { faults, requests: run.requests, tokens: run.tokens, scripted, refused };
  if (out) await keep(task, run, result);
  return result;
}

const results = [];
for (const task of tasks) {
  const result = await evaluate(task).catch((error) => ({ faults: [error.message], requests: 0 }));
  const { faults, requests, tokens = { input: 0, output: 0 }, scripted, refused = 0 } = result;
  results.push({ ...result, tokens });
  const costs = `${requests} requests, ${tokens.input} + ${tokens.output} tokens, ${refused} calls refused`;
  console.log(`${faults.length === 0 ? "pass" : "FAIL"}  ${task.name}  (${costs}${scripted ? ", a script" : ""})`);
  for (const fault of faults) console.log(`      ${fault}`);
}

const passed = results.filter(({ faults }) => faults.length === 0);
const counts = results.map(({ requests }) => requests).sort((a, b) => a - b);
const median = (counts[(counts.length - 1) >> 1] + counts[counts.length >> 1]) / 2;
const total = (kind) => results.reduce((sum, { tokens }) => sum + (tokens[kind] ?? 0), 0);
console.log(
  `\n${passed.length} of ${results.length} pass, ${passed.filter(({ scripted }) => !scripted).length} without a script. ` +
    `Median ${median} requests. Tokens: ${total("input")} in (${total("cached")} cached), ${total("output")} out.`,
);
process.exitCode = passed.length === results.length ? 0 : 1;
