// Compares what a run delivered with a task's reference, as the analyst would.
import { openProject } from "alidade";
import { isInside, shapeFault, shapeOf } from "./shapes.mjs";

const NAMES_A_CRS = /\b(CRS|EPSG|WGS ?84|projection|reproject\w*|coordinate system|grid)\b/i;
const STANDARD_MEMBERS = ["type", "name", "crs", "bbox", "features", "xy_coordinate_resolution"];
const TYPED_FORMAT = /\.(gpkg|fgb|(geo)?parquet)$/i;

/**
 * The faults of a run; none is a pass. `leeway` says what the request leaves open or fixes beyond the reference:
 * `optional` columns, whether rows are `ordered`, and a file of points that need only lie `inside` another's shapes.
 */
export async function grade(task, { files, said, status }, leeway = {}) {
  if (task.lacks) {
    if (status === "failed") return ["The run failed."];
    if (files.size > 0) return [`It delivered ${[...files.keys()].join(", ")}, which the data cannot support.`];
    return task.lacks.test(said) ? [] : ["It did not say what the data lacks."];
  }
  const faults = [];
  for (const expected of task.expected) {
    const got = files.get(expected.name);
    const own = got
      ? await fileFaults(got, expected, { request: task.request, files, ...leeway }).catch((error) => [error.message])
      : ["it was not delivered"];
    faults.push(...own.map((fault) => `${expected.name}: ${fault}`));
  }
  return faults;
}

async function fileFaults(got, expected, rules) {
  const parsed = () => Promise.all([got, expected].map(async (file) => JSON.parse(await file.text())));
  if (/\.json$/i.test(expected.name)) {
    const [mine, theirs] = await parsed();
    return same(mine, theirs, rules.ordered) ? [] : [`it holds ${JSON.stringify(mine).slice(0, 400)}`];
  }
  const faults = [];
  if (/\.geojson$/i.test(expected.name)) {
    const [mine, theirs] = await parsed();
    const foreign = Object.keys(theirs).filter((name) => !STANDARD_MEMBERS.includes(name));
    faults.push(...foreign.filter((name) => !same(mine[name], theirs[name])).map((name) => `its ${name} differs`));
  }
  const theirs = await read(expected);
  const mine = await read(got, theirs.crs);
  if (mine.crs !== theirs.crs && (!mine.crs || !theirs.crs || NAMES_A_CRS.test(rules.request))) {
    return [`its CRS is ${mine.crs}, not ${theirs.crs}`];
  }
  const columns = theirs.fields.filter(({ name }) => !rules.optional?.includes(name));
  faults.push(...columnFaults(mine.fields, columns, TYPED_FORMAT.test(expected.name), rules.request));
  if (mine.rows.length !== theirs.rows.length)
    faults.push(`it has ${mine.rows.length} rows, not ${theirs.rows.length}`);
  if (faults.length > 0) return faults;

  const names = columns.map(({ name }) => name);
  const outer = rules.files.get(rules.inside?.[expected.name]);
  if (outer) return anchorFaults(mine.rows, (await read(outer, theirs.crs)).rows, names);
  return rowFaults(mine.rows, theirs.rows, { ...rules, names, metre: theirs.crs === "EPSG:4326" ? 1e-5 : 1 });
}

/** A file's first layer, with its shapes in `crs` or its own. */
async function read(file, crs) {
  const project = await openProject();
  try {
    const [layer] = (await project.importFiles([file])).layers;
    const options = { format: "geojson", crs: layer.crs ? (crs ?? layer.crs) : undefined };
    const { features } = JSON.parse(await (await project.exportLayer(layer.id, options)).text());
    const row = ({ id, properties, geometry }) => ({ values: { id, ...properties }, shape: shapeOf(geometry) });
    return { crs: layer.crs, fields: layer.fields, rows: features.map(row) };
  } finally {
    await project.close();
  }
}

function columnFaults(got, expected, isTyped, request) {
  // A whole number may be as wide as it likes, or stand for a float, unless the request names the type.
  const fits = (own, wanted) =>
    own === wanted || (own.startsWith("int") && /^(int|float)/.test(wanted) && !request.includes(wanted));
  return expected.flatMap(({ name, type }) => {
    const own = got.find((field) => field.name === name);
    if (!own) return `it has no column ${name}`;
    return isTyped && !fits(own.type, type) ? `${name} is ${own.type}, not ${type}` : [];
  });
}

function rowFaults(got, expected, { names, ordered, metre, request }) {
  const fault = (mine, theirs) => {
    const wrong = names.find((name) => !same(mine.values[name], theirs.values[name]));
    if (wrong) return `${wrong} is ${JSON.stringify(mine.values[wrong])}, not ${JSON.stringify(theirs.values[wrong])}`;
    const [own, wanted] = [mine, theirs].map(({ shape }) => shape?.getGeometryType());
    const isAsked = own !== wanted && new RegExp(`\\b${wanted}\\b`).test(request);
    return isAsked && !request.includes(`or ${own}`) ? `it is a ${own}` : shapeFault(mine.shape, theirs.shape, metre);
  };
  const isKey = (name) => new Set(expected.map(({ values }) => values[name])).size === expected.length;
  const key = names.find((name) => isKey(name) && !expected.some(({ values }) => isMeasure(values[name])));
  const left = new Set(got);
  const faults = expected.flatMap((theirs, place) => {
    const isCandidate = (mine) => !key || mine.values[key] === theirs.values[key];
    const candidates = ordered ? [got[place]] : [...left].filter(isCandidate);
    if (left.delete(candidates.find((mine) => !fault(mine, theirs)))) return [];
    const cause = candidates.length === 1 ? fault(candidates[0], theirs) : "no row matches";
    return `${key ? `${key} ${theirs.values[key]}` : `row ${place + 1}`}: ${cause}`;
  });
  return faults.length > 3 ? [...faults.slice(0, 3), `${faults.length - 3} more rows differ`] : faults;
}

function anchorFaults(points, shapes, names) {
  const fits = ({ values, shape }, outer) =>
    outer && isInside(shape, outer.shape) && names.every((name) => same(values[name], outer.values[name]));
  const stray = points.findIndex((point, place) => !fits(point, shapes[place]));
  return stray < 0 ? [] : [`row ${stray + 1} is not inside its shape, with its values`];
}

const isMeasure = (value) => typeof value === "number" && !Number.isInteger(value);
const TIME = /^\d{4}-\d\d-\d\d(T[\d:.]+(Z|[+-]\d\d:\d\d)?)?$/;
/** A date is its midnight, and a time with no zone is in UTC. */
const instant = (time) => Date.parse(/T[\d:.]+$/.test(time) ? `${time}Z` : time);
const isBox = (value) => Array.isArray(value) && value.length === 4 && value.every(Number.isFinite);

/** Whole numbers are equal, others within 1 %, and a box's sides within 1 % of its size. Empty text is null. */
function same(got, expected, ordered) {
  if (expected == null || expected === "") return got == null || got === "";
  if (typeof expected === "number") {
    const allowed = isMeasure(expected) || isMeasure(got) ? 0.01 * Math.abs(expected) : 0;
    return typeof got === "number" && Math.abs(got - expected) <= allowed;
  }
  if (isBox(expected) && isBox(got)) {
    const size = Math.max(expected[2] - expected[0], expected[3] - expected[1]);
    return expected.every((side, at) => Math.abs(got[at] - side) <= 0.01 * size);
  }
  if (Array.isArray(expected)) {
    const has = (item, at) => (ordered ? same(got[at], item, true) : got.some((own) => same(own, item)));
    return Array.isArray(got) && got.length === expected.length && expected.every(has);
  }
  if (TIME.test(expected) && TIME.test(got)) return instant(got) === instant(expected);
  if (typeof expected !== "object") return got === expected;
  const names = Object.keys(expected);
  return (
    Object.keys(got ?? {}).length === names.length && names.every((name) => same(got[name], expected[name], ordered))
  );
}
