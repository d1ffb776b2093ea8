// The model's side of job.mjs, and what the job must give.
import assert from "node:assert/strict";
import { scriptedEndpoint } from "../support/endpoint.mjs";

const algorithm = (algorithm, params, output) => ({ name: "run_algorithm", args: { algorithm, params, output } });
const turns = [
  { calls: [{ name: "load_skill", args: { name: "processing" } }] },
  { calls: [algorithm("count_points", { layer: "districts", points: "wells", field: "wells" }, "counted")] },
  { calls: [algorithm("buffer", { layer: "wells", distance_m: 5000 }, "zones")] },
  { text: "The counts and the zones are ready to apply." },
];

// One degree of latitude at 60° N on the WGS84 ellipsoid, and one of longitude.
const metresNorth = 111_412;
const metresEast = 55_800;

/** `runJob(model)` gives the job's result. */
export async function checkJob(dialect, runJob) {
  const endpoint = await scriptedEndpoint({ dialect, turns });
  try {
    const { counted, zones, ...course } = await runJob(endpoint.model);
    assert.deepEqual(endpoint.refusals, []);
    assert.deepEqual(course, {
      steps: ["run_algorithm", "run_algorithm"],
      status: "done",
      beforeApply: ["districts", "wells"],
      afterApply: ["counted", "districts", "wells", "zones"],
      afterUndo: ["districts", "wells"],
    });
    const counts = counted.features.map(({ properties }) => [properties.name, properties.wells]);
    assert.deepEqual(Object.fromEntries(counts), { West: 2, Middle: 1, East: 0 });

    assert.equal(zones.features.length, 4);
    const ring = zones.features.find(({ properties }) => properties.name === "d").geometry.coordinates.flat(Infinity);
    assert.ok(ring.length >= 32);
    for (let i = 0; i < ring.length; i += 2) {
      const radius = Math.hypot((ring[i] - 20) * metresEast, (ring[i + 1] - 60) * metresNorth);
      assert.ok(Math.abs(radius - 5000) < 50, `A vertex is ${radius} m from its well`);
    }
  } finally {
    await endpoint.close();
  }
}
