// The further answers that the real files come with: areas, buffers, repairs and joins, from GEOS and PROJ.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import { test } from "node:test";
import { openProject } from "alidade";
import { features } from "../support/project.mjs";

const folder = new URL("../../../shared/files/", import.meta.url);
const skip = !existsSync(folder) && "there is no shared folder beside the checkout";
const fileAt = (path) => new File([readFileSync(new URL(path, folder))], basename(path));

function near(found, wanted, share = 0.001) {
  assert.ok(Math.abs(found - wanted) <= share * Math.abs(wanted), `${found} is not ${wanted}`);
}

const polygonsOf = ({ type, coordinates }) => (type === "Polygon" ? [coordinates] : coordinates);
const point = ([x, y]) => `ST_Point(${x}, ${y})`;

function toolsOf(project, layer) {
  let made = 0;
  return {
    project,
    layer,
    first: async (name = layer) => (await features(project, name))[0],
    rows: async (name, ...select) => (await project.call("query_layer", { layer: name, select })).rows,
    run: (algorithm, params) => project.call("run_algorithm", { algorithm, params, output: `made ${++made}` }),
  };
}

const CHECKS = {
  async "shp-polyline-zm.zip"(wanted, { first }) {
    const { coordinates } = (await first()).geometry;
    const ordinates = (at) => coordinates.flat().map((vertex) => vertex[at]);
    assert.deepEqual({ parts: coordinates.length, z: ordinates(2), m: ordinates(3) }, wanted);
  },

  async "shp-nested-rings.zip"(wanted, { first, rows, layer }) {
    const holes = polygonsOf((await first()).geometry).map((rings) => rings.length - 1);
    assert.deepEqual(holes, Array(wanted.polygons).fill(wanted.holes_each));
    near((await rows(layer, "ST_Area(geometry)"))[0][0], wanted.area_m2);
  },

  async "geojson-winding.geojson"(wanted, { rows, layer }) {
    const areas = (await rows(layer, "ST_Area(geometry)")).flat();
    assert.equal(areas.length, 4);
    for (const area of areas) near(area, wanted.area_m2_each);
  },

  async "geojson-antimeridian.geojson"(wanted, { project, rows, run, layer }) {
    const { view } = project[Symbol.for("alidade.session")].state.project.layers[0].data.geometry.extent;
    wanted.tight_bbox.forEach((side, at) => near(view[at] > 180 ? view[at] - 360 : view[at], side, 1e-9));
    near((await rows(layer, "ST_Area(geometry)"))[0][0], wanted.area_m2);
    const centres = await run("centroid", { layer });
    near((await rows(centres.layer, "ST_X(geometry)"))[0][0], wanted.centroid_lon, 1e-5);
  },

  async "geojson-pole.geojson"(wanted, { rows, layer }) {
    const tests = [...wanted.contains, ...wanted.does_not_contain].map((at) => `ST_Contains(geometry, ${point(at)})`);
    const [[area, ...holds]] = await rows(layer, "ST_Area(geometry)", ...tests);
    near(area, wanted.area_m2);
    assert.deepEqual(holds, [true, false]);
  },

  async "analysis-buffer-points.geojson"(wanted, { project, run, layer }) {
    const circles = await run("buffer", { layer, distance_m: wanted.buffer_m });
    const edges = await run("polygons_to_lines", { layer: circles.layer });
    for (const [name, { area_m2: area, ...bearings }] of Object.entries(wanted.result)) {
      const of = async ({ layer }, select) =>
        (await project.call("query_layer", { layer, select, where: `name = '${name}'` })).rows[0];
      near((await of(circles, ["ST_Area(geometry)"]))[0], area, 0.01);
      const gaps = Object.values(bearings).map((at) => `min(ST_Distance(geometry, ${point(at)}))`);
      for (const gap of await of(edges, gaps)) assert.ok(gap <= wanted.buffer_m / 1000, `${name}: ${gap} m off`);
    }
  },

  async "analysis-bowtie-union.geojson"(wanted, { first, rows, run, layer }) {
    const area = async (made) => (await rows((await made).layer, "ST_Area(geometry)"))[0][0];
    assert.deepEqual((await rows(layer, "ST_IsValid(geometry)")).flat(), wanted.valid);
    const fault = await first((await run("check_layer", { layer, checks: ["invalid"] })).layer);
    wanted.self_intersection.forEach((ordinate, at) => near(fault.geometry.coordinates[at], ordinate, 1e-7));
    near(await area(run("make_valid", { layer })), wanted.repaired_area_m2);
    near(await area(run("dissolve", { layer })), wanted.union_area_m2);
    const bowTie = await run("filter", { layer, where: "NOT ST_IsValid(geometry)" });
    const square = await run("filter", { layer, where: "ST_IsValid(geometry)" });
    near(await area(run("intersect", { layer: bowTie.layer, overlay: square.layer })), wanted.intersection_area_m2);
  },

  async "analysis-dissolve-hexagons.geojson"(wanted, { project, run, layer }) {
    const aggregates = ["sum(people) AS people"];
    const zones = await run("dissolve", { layer, by: [wanted.dissolve_by], aggregates });
    const fields = [{ name: "area", expression: "ST_Area(geometry)" }];
    const found = await features(project, (await run("calculate", { layer: zones.layer, fields })).layer);
    assert.equal(found.length, 2);
    for (const { properties, geometry } of found) {
      const { area_m2: area, ...counts } = wanted.result[properties.zone];
      const polygons = polygonsOf(geometry);
      const holes = polygons.flat().length - polygons.length;
      assert.deepEqual({ polygons: polygons.length, holes, people: properties.people }, counts);
      near(properties.area, area);
    }
  },

  async "analysis-join-zones.geojson"(wanted, { project, rows, run, layer }) {
    const [table] = (await project.importFiles([fileAt("made/analysis-join-table.csv")])).layers;
    const params = { layer, target: table.name, on: ["code"], target_on: ["zone_code"] };
    const joined = await run("join", params);
    assert.deepEqual(Object.fromEntries(await rows(joined.layer, "code", "households")), wanted.households);
    assert.match(JSON.stringify(joined), new RegExp(wanted.unmatched_table_rows[0]));
    const unmatched = await run("join", { ...params, keep: "unmatched_target" });
    assert.deepEqual((await rows(unmatched.layer, "zone_code")).flat().map(String), wanted.unmatched_table_rows);
  },

  async "kml-gx-track.kml"(wanted, { first }) {
    const { geometry, properties } = await first();
    assert.deepEqual({ vertices: geometry.coordinates.length, times: properties.times }, wanted);
  },

  async "kml-spaces-in-coordinates.kml"(wanted, { first }) {
    assert.equal((await first()).geometry.coordinates.length, wanted.vertices);
  },

  async "gpx-segments.gpx"(wanted, { first, rows }) {
    const { geometry, properties } = await first("tracks");
    assert.equal(geometry.coordinates.length, wanted.track_parts);
    assert.deepEqual([properties.hr.flat(), properties.cad.flat()], [wanted.hr, wanted.cad]);
    near((await rows("tracks", "ST_Length(geometry)"))[0][0], wanted.track_length_m);
  },
};

test("every check of the real files holds", { skip }, async (t) => {
  const entries = JSON.parse(readFileSync(new URL("expected.json", folder), "utf8")).filter(({ checks }) => checks);
  assert.deepEqual(entries.map(({ file }) => basename(file)).sort(), Object.keys(CHECKS).sort());
  for (const { file, checks } of entries) {
    await t.test(file, async (t) => {
      const project = await openProject();
      t.after(() => project.close());
      const { layers } = await project.importFiles([fileAt(file)]);
      await CHECKS[basename(file)](checks, toolsOf(project, layers[0].name));
    });
  }
});
