// What is put into each sample, and so what must come out of it.
import { square } from "../support/project.mjs";

const feature = (properties, geometry) => ({ type: "Feature", properties, geometry });
const point = (...coordinates) => ({ type: "Point", coordinates });
const line = [
  [10, 50, 1],
  [11, 51, 2],
];

export const zones = [feature({ zone: "west" }, square(10, 50, 1)), feature({ zone: "восток" }, square(11, 50, 1))];

/** Every type of field, with nulls, and every kind of geometry. */
export const things = [
  point(10.25, 50.5),
  null,
  { type: "LineString", coordinates: line },
  { type: "MultiPoint", coordinates: line },
  { type: "MultiLineString", coordinates: [line, line] },
  {
    type: "Polygon",
    coordinates: [square(10, 50, 1).coordinates[0], square(10.25, 50.25, 0.5).coordinates[0].reverse()],
  },
  { type: "MultiPolygon", coordinates: [square(10, 50, 1).coordinates, square(12, 50, 1).coordinates] },
  { type: "GeometryCollection", geometries: [point(1, 2), square(3, 4, 1)] },
].map((geometry, row) => {
  const values = {
    flag: row % 2 === 0,
    small: 3 - row,
    large: 2 ** 40 + row,
    share: row / 3 + 0.5,
    code: row === 2 ? "" : `00${row}`,
    day: `2024-02-2${row}`,
    time: `2024-02-29T12:30:0${row}+05:30`,
    more: { list: [row] },
  };
  return feature(row === 1 ? Object.fromEntries(Object.keys(values).map((name) => [name, null])) : values, geometry);
});

export const types = ["boolean", "int32", "int64", "float", "text", "date", "timestamp", "json"];

/** Enough rows for two chunks. All lie in the west zone, and well N is N metres deep. */
export const WELLS = 4100;
export const wells = `depth,lon,lat\n${Array.from({ length: WELLS }, (_, n) => `${n + 1},10.5,50.5`).join("\n")}`;

export const workflow = [
  ["add_node", { id: "wells", type: "input", params: { layer: "wells" } }],
  ["add_node", { id: "limit", type: "parameter", params: { value: 4090 } }],
  ["add_node", { id: "deep", type: "filter", params: { where: "depth > :limit" } }],
  ["add_node", { id: "result", type: "output", params: { name: "deep wells" } }],
  ["connect_nodes", { from: "wells", to: "deep", input: "layer" }],
  ["connect_nodes", { from: "limit", to: "deep", input: "limit" }],
  ["connect_nodes", { from: "deep", to: "result", input: "layer" }],
  ["annotate_node", { node: "deep", note: "In metres" }],
  ["document_workflow", { name: "Deep wells", description: "Keeps the deep wells." }],
];

export const edits = [
  ["rename_project", { title: "Survey" }],
  ["run_algorithm", { algorithm: "reproject", params: { layer: "zones", crs: "EPSG:25832" }, output: "grid zones" }],
  ["style_layer", { layer: "zones", field: "zone" }],
  ["style_layer", { layer: "wells", field: "depth", breaks: [1000, 2000] }],
  ["size_by_field", { layer: "wells", field: "depth" }],
  ["set_legend", { layer: "wells", title: "Depth", percent: true }],
  ["label_layer", { layer: "zones", text: "upper(zone)" }],
  ["group_layers", { layers: ["zones", "things"], group: "Given" }],
  ["pin_note", { text: "Dry in May", longitude: 10.5, latitude: 50.5 }],
  ["save_view", { name: "West", bbox: [10, 50, 11, 51] }],
  ["set_background", { url: "https://tiles.example.org/{z}/{x}/{y}.png" }],
  ...workflow,
  ["run_workflow", {}],
  ["heat_map", { layer: "deep wells" }],
];
