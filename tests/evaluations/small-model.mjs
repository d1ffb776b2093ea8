// node tests/evaluations/small-model.mjs BASE_URL [MODEL] [NUMBER...]
// Ten simple requests on the sample project, in Auto mode, against a real endpoint. A request passes if the project
// then holds what was asked for. The row counts are GDAL's, from the sample's files.
import process from "node:process";
import { openProject } from "alidade";
import { sampleFiles } from "../support/sample.mjs";

const [baseUrl, model = "local", ...numbers] = process.argv.slice(2);
const SAMPLE = ["counties", "unemployment", "airports"];

const named = (layers, name) => layers.find((layer) => layer.name === name);
const made = (rows, kind) => (layers) =>
  layers.some(
    ({ name, data }) =>
      !SAMPLE.includes(name) && data.rows === rows && data.geometry.kinds.some((own) => own.includes(kind)),
  );
const colouring = (layers, name) => named(layers, name).style.coloring;

const requests = [
  ["Buffer the airports by 5000 metres.", made(3376, "Polygon")],
  ["Hide the airports layer.", (layers) => !named(layers, "airports").visible],
  ["Rename the airports layer to airfields.", (layers) => named(layers, "airfields")?.data.rows === 3376],
  ["Colour the airports by state.", (layers) => colouring(layers, "airports").categorised?.field === "state"],
  ["Make the counties layer green.", (layers) => isGreen(colouring(layers, "counties").single?.color)],
  ["Filter the airports where state = 'AK' into a new layer.", made(263, "Point")],
  ["Dissolve the counties by state.", made(56, "Polygon")],
  [
    "Count the airports in each county.",
    (layers) => made(3231, "Polygon")(layers) && layers.at(-1).data.fields.length === 5,
  ],
  ["Make a layer of the counties whose state is 'TX'.", made(254, "Polygon")],
  ["Move the counties layer to the top.", (layers) => layers.at(-1).name === "counties"],
];

function isGreen(color = "#000000") {
  const [red, green, blue] = Buffer.from(color.slice(1), "hex");
  return green > red && green > blue;
}

const chosen = requests.filter((_, place) => numbers.length === 0 || numbers.includes(String(place + 1)));
let passed = 0;
for (const [request, holds] of chosen) {
  const project = await openProject({ model: { dialect: "openai", baseUrl, model }, maxSteps: 4 });
  await project.importFiles(sampleFiles());
  const session = project[Symbol.for("alidade.session")];
  const start = performance.now();
  let run = await project.agent.send(request, { mode: "auto" });
  // Auto leaves a run that stumbled to the person, who would press Apply.
  if (run.batch.length > 0) run = await project.agent.apply().catch(() => run);
  const passes = Boolean(holds(session.state.project.layers));
  passed += Number(passes);
  console.log(
    `${passes ? "pass" : "FAIL"}  ${request}  (${run.status}, ${Math.round((performance.now() - start) / 1000)} s)`,
  );
  for (const { call, model: said, failure } of session.items.filter(Boolean)) {
    if (call)
      console.log(
        `      ${call.tool} ${JSON.stringify(call.args)}${call.error ? ` -> ${call.error.message.text}` : ""}`,
      );
    if (said || failure) console.log(`      ${JSON.stringify(said?.text ?? failure.message.text)}`);
  }
  await project.close();
}
console.log(`${passed} of ${chosen.length} passed`);
