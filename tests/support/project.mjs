// A small project with a scripted model, for the tests of the library.
import assert from "node:assert/strict";
import { openProject } from "alidade";
import { scriptedEndpoint } from "./endpoint.mjs";

export const DIALECTS = ["openai", "anthropic", "openai-responses"];

export function geojson(name, features) {
  const collection = {
    type: "FeatureCollection",
    features: features.map((feature) => ({ type: "Feature", ...feature })),
  };
  return new File([JSON.stringify(collection)], `${name}.geojson`);
}

export function square(west, south, side) {
  const [east, north] = [west + side, south + side];
  return {
    type: "Polygon",
    coordinates: [
      [
        [west, south],
        [east, south],
        [east, north],
        [west, north],
        [west, south],
      ],
    ],
  };
}

/** Three wells lie in the west zone, one in the east zone, and one in neither. */
export function wellsAndZones() {
  const wells =
    "name,depth,lon,lat\nAsh,10,10.1,50.1\nBirch,20,10.2,50.2\nCedar,30,10.3,50.3\nDell,40,11.5,50.5\nElm,50,13,50.5\n";
  const zones = [
    { properties: { zone: "west" }, geometry: square(10, 50, 1) },
    { properties: { zone: "east" }, geometry: square(11, 50, 1) },
  ];
  return [geojson("zones", zones), new File([wells], "wells.csv")];
}

/** Opens a project of `files`, and closes it after the test, which fails if the endpoint had to refuse a request. */
export async function scripted(t, turns, { dialect, model, files = wellsAndZones(), ...options } = {}) {
  const endpoint = await scriptedEndpoint({ dialect, turns });
  const project = await openProject({ model: { ...endpoint.model, ...model }, ...options });
  t.after(async () => {
    await project.close();
    await endpoint.close();
    assert.deepEqual(endpoint.refusals, []);
  });
  if (files.length > 0) await project.importFiles(files);
  return { project, agent: project.agent, endpoint, requests: endpoint.requests };
}

export const call = (name, args = {}) => ({ name, args });
export const calls = (...made) => ({ calls: made });
export const algorithm = (name, params, output) => call("run_algorithm", { algorithm: name, params, output });
export const buffer = (layer, output, metres = 100) => algorithm("buffer", { layer, distance_m: metres }, output);

export const names = async (project) => (await project.layers()).map((layer) => layer.name);

export async function features(project, layer) {
  return JSON.parse(await (await project.exportLayer(layer, { format: "geojson" })).text()).features;
}

export async function column(project, layer, field) {
  return (await features(project, layer)).map((feature) => feature.properties[field]);
}

/** The tool results in a Chat Completions request, parsed. */
export const results = (request) =>
  request.messages.filter(({ role }) => role === "tool").map(({ content }) => JSON.parse(content));
export const toolNames = (request) => request.tools.map((tool) => tool.function?.name ?? tool.name);

/** The newest `<context>` in a Chat Completions request. */
export function context(request) {
  const said = request.messages
    .filter(({ role }) => role === "user")
    .map(({ content }) => content)
    .join("\n");
  return JSON.parse([...said.matchAll(/<context>(.*)<\/context>/g)].at(-1)[1]);
}

/** A turn that the test releases. `asked` settles when the model has been asked for it. */
export function held(turn) {
  let release, arrive;
  const released = new Promise((resolve) => (release = resolve));
  const asked = new Promise((resolve) => (arrive = resolve));
  return Object.assign(() => (arrive(), released.then(() => turn)), { asked, release });
}

/** Settles once the session's state passes `test`. */
export function when(project, test) {
  const session = project[Symbol.for("alidade.session")];
  return new Promise((resolve) => {
    const check = () => test(session) && (stop(), resolve());
    const stop = session.subscribe(check);
    check();
  });
}

/** Stands in for a map, and lists the boxes that it was asked to draw. */
export async function attachMap(project, selection = []) {
  const session = project[Symbol.for("alidade.session")];
  const asked = [];
  session.attachMap({ picture: async (bbox) => (asked.push(bbox), new Blob(["the map"], { type: "image/png" })) });
  await session.request({ look: [9.5, 49.5, 13.5, 51.5] });
  await session.request({ select: selection });
  return asked;
}
