// The model's window, conversations, rewinding, privacy and the model log.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  attachMap,
  buffer,
  call,
  calls,
  context,
  held,
  names,
  results,
  scripted,
  toolNames,
} from "../support/project.mjs";

const ready = { text: "Ready." };
const sample = calls(call("sample_features", { layer: "wells" }));

test("at 70 % of the window the older messages become a summary, and no call is parted from its result", async (t) => {
  const using = (input, turn) => ({ ...turn, usage: { input, output: 0 } });
  const turns = [
    using(10_000, calls(buffer("wells", "rings"))),
    using(14_000, sample),
    { text: "Rings are queued." },
    ready,
  ];
  const { agent, requests } = await scripted(t, turns, { model: { contextWindow: 20_000 } });
  assert.equal((await agent.send("Buffer the wells")).status, "awaiting_apply");
  assert.equal(requests[2].tools, undefined);
  const [, summary, ...kept] = requests[3].messages;
  assert.match(summary.content, /Rings are queued.*distance_m/s);
  assert.deepEqual(
    kept.map((message) => message.tool_calls?.[0].function.name ?? message.role),
    ["sample_features", "tool", "user"],
  );
  assert.match(kept[2].content, /<context>.*Buffer the wells/s);
  assert.ok(toolNames(requests[3]).includes("run_algorithm"));
});

test("an overflow error compacts once, and a second one fails the run", async (t) => {
  const overflow = {
    status: 400,
    body: { error: { code: "context_length_exceeded", message: "This exceeds the context window" } },
  };
  const { agent, requests } = await scripted(t, [
    ready,
    overflow,
    { text: "They said hello." },
    ready,
    overflow,
    { text: "More." },
    overflow,
  ]);
  await agent.send("Hello");
  assert.equal((await agent.send("Second")).status, "done");
  assert.match(JSON.stringify(requests[3].messages), /They said hello.*Second/);
  assert.equal((await agent.send("Third")).error.kind, "context_overflow");
});

test("a small window that the host tells of gives the compact prompt from the first request on", async (t) => {
  const listing = { data: [{ id: "scripted", context_length: 8192 }] };
  const fetch = (url, init) => (url.endsWith("/models") ? Response.json(listing) : globalThis.fetch(url, init));
  const { agent, requests } = await scripted(t, [calls(call("describe_layer", { layer: "wells" })), ready], {
    fetch,
    model: { model: "scripted" },
  });
  await agent.send("Hello");
  assert.deepEqual(
    requests.map((request) => toolNames(request).includes("remember")),
    [false, false],
  );
});

test("a small model with no tool calls of its own is shown examples, and one skill's tools at a time", async (t) => {
  const props = { default_generation_settings: { n_ctx: 8192 }, chat_template_caps: { supports_tools: false } };
  const details = {
    "/v1/models": { data: [{ id: "small", owned_by: "llamacpp", meta: { n_ctx: 8192 } }] },
    "/props": props,
  };
  const fetch = (url, init) =>
    init.method === "GET" ? Response.json(details[new URL(url).pathname]) : globalThis.fetch(url, init);
  const say = (reply) => ({ text: JSON.stringify(reply) });
  const turns = [
    say({ tool: "load_skill", arguments: { name: "processing" } }),
    say({ tool: "run_algorithm", arguments: buffer("wells", "rings").args }),
    say({ answer: "Done." }),
  ];
  const { project, agent, requests } = await scripted(t, turns, { fetch, model: { model: "small" } });
  assert.equal((await agent.send("Buffer the wells", { mode: "auto" })).text, "Done.");
  const offered = (request) =>
    request.response_format.json_schema.schema.anyOf.flatMap((reply) => reply.properties.tool?.enum ?? []);
  assert.deepEqual(requests.map(offered), [["load_skill"], ["run_algorithm"], ["load_skill", "run_algorithm"]]);
  assert.match(requests[1].messages.at(-1).content, /"algorithm":"dissolve".*Buffer the wells$/s);
  assert.deepEqual(await names(project), ["zones", "wells", "rings"]);
});

test("a long page is read to its end, portion by portion, in a small window too", async (t) => {
  const page = Array.from({ length: 700 }, (_, at) => `слово${at}`).join(" ");
  const fetch = (url, init) => (String(url).includes("example.org") ? new Response(page) : globalThis.fetch(url, init));
  const readOn = (request) => {
    const last = results(request).at(-1);
    return last?.cut === false
      ? ready
      : {
          ...calls(call("fetch_page", { url: "https://example.org/", offset: last?.next_offset })),
          usage: { input: 1, output: 1 },
        };
  };
  const { agent, requests } = await scripted(t, Array(5).fill(readOn), { fetch, model: { contextWindow: 12_000 } });
  for (let run = await agent.send("Read"); run.approval;) run = await agent.approve(run.approval.id);
  assert.deepEqual(
    [
      requests.length,
      results(requests.at(-1))
        .map(({ text }) => text)
        .join(""),
    ],
    [3, page],
  );
});

test("a long result is cut as valid JSON, with a note", async (t) => {
  const rows = Array.from({ length: 60 }, (_, row) =>
    Array.from({ length: 20 }, (_, at) => `cell ${row} ${at} of a long table`),
  );
  const csv = [rows[0].map((_, at) => `field${at}`), ...rows].join("\n");
  const turns = [calls(call("query_layer", { layer: "wide" })), ready];
  const { agent, requests } = await scripted(t, turns, { files: [new File([csv], "wide.csv")] });
  await agent.send("Show all");
  const [result] = results(requests[1]);
  assert.ok(result.shortened && result.rows.length < 60 && JSON.stringify(result).length < 16_100);
  assert.deepEqual(result.rows[0], rows[0]);
});

test("conversations are kept apart, and cannot be left during a run or with a batch", async (t) => {
  const slow = held(calls(buffer("wells", "rings")));
  const { project, agent, requests } = await scripted(t, [slow, ready, ready, ready]);
  const sending = agent.send("First topic");
  await slow.asked;
  await assert.rejects(agent.openConversation(), { kind: "busy" });
  slow.release();
  await sending;
  await assert.rejects(agent.openConversation(), { kind: "batch_pending" });
  await project.call("rename_project", { title: "Renamed" });
  assert.equal((await agent.apply()).status, "done");
  await agent.openConversation();
  await agent.send("Second topic");
  assert.doesNotMatch(JSON.stringify(requests[2]), /First topic/);
  const listed = await agent.conversations();
  assert.deepEqual(
    listed.map(({ title, current }) => [title, current]),
    [
      ["Second topic", true],
      ["First topic", false],
    ],
  );
  await agent.openConversation(listed[1].id);
  await agent.send("Back");
  assert.match(JSON.stringify(requests[3]), /First topic/);
  assert.doesNotMatch(JSON.stringify(requests[3]), /Second topic/);
});

test("rewinding names the person's own edits first, then restores project and conversation together", async (t) => {
  const turns = [calls(buffer("wells", "rings")), ready, calls(buffer("zones", "belt")), ready, ready];
  const { project, agent, requests } = await scripted(t, turns);
  await agent.send("Rings", { mode: "auto" });
  const then = await project.layers();
  await agent.send("Belt", { mode: "auto" });
  await project.call("remove_layer", { layer: "wells" });
  const { id } = (await agent.messages()).find((message) => message.text === "Belt");
  const preview = await agent.rewind(id, { preview: true });
  assert.deepEqual([preview.text, preview.ownEdits.length, /wells/.test(preview.ownEdits[0])], ["Belt", 1, true]);
  assert.deepEqual(await names(project), ["zones", "rings", "belt"]);
  await agent.rewind(id);
  assert.deepEqual(await project.layers(), then);
  await agent.send("Something else");
  assert.doesNotMatch(JSON.stringify(requests[4]), /belt/i);
});

test("a message can be rewound to after the undo line has left it behind", async (t) => {
  const { project, agent } = await scripted(t, [ready]);
  const then = await project.layers();
  await agent.send("Hello");
  await project.undo();
  await project.importFiles([new File(["a\n1\n"], "other.csv")]);
  await agent.rewind(0);
  assert.deepEqual(await project.layers(), then);
  assert.match(await (await project.exportLayer("wells", { format: "csv" })).text(), /Cedar/);
});

test("with values off, the answer goes to the person as a table", async (t) => {
  const query = calls(
    call("query_layer", { layer: "wells", select: ["name", "depth"], sort: ["depth DESC"], limit: 1 }),
  );
  const { project, agent, requests } = await scripted(t, [query, calls(call("render_map")), ready], {
    sendValues: false,
  });
  const pictures = await attachMap(project);
  await agent.send("Which is deepest?");
  assert.deepEqual((await agent.messages()).find((message) => message.table).table.rows, [["Elm", 50]]);
  assert.doesNotMatch(JSON.stringify(requests), /Elm|13\.5|image_url/);
  assert.deepEqual([results(requests[1])[0].rows_shown_to_person, pictures], [1, []]);
});

test("turning values off starts a clean window, in the middle of a run too", async (t) => {
  const slow = held(ready);
  const note = calls(call("remember", { note: "Cedar is dry." }));
  const { project, agent, requests } = await scripted(t, [sample, note, slow, ready, { text: "A summary." }]);
  const sending = agent.send("Look at the wells");
  await slow.asked;
  assert.match(JSON.stringify(requests[2]), /Cedar/);
  await project.configure({ sendValues: false });
  slow.release();
  assert.equal((await sending).status, "done");
  await agent.compact();
  assert.doesNotMatch(JSON.stringify(requests.slice(3)), /Cedar/);
  assert.match(JSON.stringify(requests[3]), /Look at the wells/);
  assert.ok(context(requests[3]).privacy);
});

test("secrets are redacted in what is sent, and the log has none and no header", async (t) => {
  const apiKey = "my-own-key-0123456789";
  const planted = ["AKIAQ3EGRK7T2B5MZX4W", "hunter2", "ghp_R4nd0mT0k3nR4nd0mT0k3nR4nd0mT0k3n0001"];
  const files = [new File([`site,access,password\nNorth,${planted[0]},${planted[1]}\n`], "sites.csv")];
  const reads = calls(
    call("sample_features", { layer: "sites" }),
    call("describe_layer", { layer: "sites" }),
    call("field_values", { layer: "sites", field: "password" }),
    call("query_layer", { layer: "sites", select: ["upper(Password) AS p", "password AS q"] }),
    call("style_layer", { layer: "sites", field: "password" }),
  );
  const refused = { status: 401, body: { error: { message: `Incorrect API key: ${apiKey}` } } };
  const { agent, requests } = await scripted(t, [reads, refused], { files, model: { apiKey } });
  const run = await agent.send(`Use ${planted[2]} or ${apiKey}`);
  const log = await (await agent.exportLog()).text();
  for (const secret of [...planted, apiKey]) {
    assert.ok(![JSON.stringify(requests), log, JSON.stringify(run)].some((text) => text.includes(secret)), secret);
  }
  assert.deepEqual(results(requests[1])[0].rows[0], ["North", "[redacted]", "[redacted]"]);
  const [{ records, tokens }] = JSON.parse(log);
  assert.deepEqual(
    new Set(records.map(({ kind }) => kind)),
    new Set(["request", "response", "turn", "call", "result", "error", "rest"]),
  );
  assert.ok(tokens.input > 0 && !/authorization/i.test(log));
});
