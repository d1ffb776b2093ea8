// One task, from dropping in its files to the files that come out, with a person who agrees to everything local.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { openProject } from "alidade";

const MOST_QUESTIONS = 2;
const ANSWER = "I cannot say more. Use your judgement, and tell me what you assumed.";

const filesIn = (folder) =>
  readdirSync(folder)
    .sort()
    .map((name) => new File([readFileSync(join(folder, name))], name));

/** The tasks in a folder. Each has `request.txt`, `inputs/`, and `expected/` or `cannot-answer.txt`. */
export function tasksIn(folder) {
  const paths = readdirSync(folder).map((name) => join(folder, name));
  return paths.filter((path) => existsSync(join(path, "request.txt"))).map(readTask);
}

function readTask(folder) {
  const text = (name) => readFileSync(join(folder, name), "utf8").trim();
  const isImpossible = existsSync(join(folder, "cannot-answer.txt"));
  return {
    name: basename(folder),
    request: text("request.txt"),
    inputs: filesIn(join(folder, "inputs")),
    expected: isImpossible ? [] : filesIn(join(folder, "expected")),
    lacks: isImpossible ? new RegExp(text("cannot-answer.txt"), "i") : undefined,
  };
}

export async function attempt(task, model) {
  const bodies = [];
  const counting = (url, init) => {
    if (init?.method === "POST") bodies.push(init.body);
    return fetch(url, init);
  };
  const project = await openProject({ model, fetch: counting });
  try {
    await project.importFiles(task.inputs);
    const { run, files, said } = await converse(project.agent, task.request);
    const session = project[Symbol.for("alidade.session")];
    const calls = session.items.flatMap((item) => item?.call ?? []);
    return {
      status: run.status,
      error: run.error?.message,
      said,
      files,
      calls,
      requests: bodies.length,
      tokens: session.state.tokens,
      turns: model.dialect === "openai" && bodies.length > 0 ? turnsOf(bodies.at(-1), run.text) : undefined,
    };
  } finally {
    await project.close();
  }
}

async function converse(agent, request) {
  const [files, said] = [new Map(), new Set()];
  let run = await agent.send(request);
  for (let questions = 0; ;) {
    for (const file of run.files) files.set(file.name, file);
    said.add(run.text);
    if (run.status === "awaiting_apply") run = await agent.apply({ confirm: run.batch.map((step) => step.id) });
    else if (run.status === "awaiting_approval") run = await agent.deny(run.approval.id);
    else if (run.status === "awaiting_answer" && questions++ < MOST_QUESTIONS) run = await agent.send(ANSWER);
    else return { run, files, said: [...said].join("\n") };
  }
}

/** The model's turns, as `scriptedEndpoint` takes them. The last request holds all but the last. */
function turnsOf(lastBody, lastText) {
  const own = JSON.parse(lastBody).messages.filter(({ role }) => role === "assistant");
  const call = ({ function: { name, arguments: args } }) => ({ name, args: JSON.parse(args) });
  const turns = own.map(({ content, tool_calls: calls }) => (calls ? { calls: calls.map(call) } : { text: content }));
  return [...turns, { text: lastText }];
}
