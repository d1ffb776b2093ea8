// Made data at size, the same on every run.
import { writeFileSync } from "node:fs";
import { join } from "node:path";

let seed = 1;
const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
const fixed = (degrees) => Number(degrees.toFixed(5));
const feature = (type, coordinates, value) =>
  JSON.stringify({ type: "Feature", properties: { value }, geometry: { type, coordinates } });

/** Round 300 towns of every size. */
export function points() {
  const towns = Array.from({ length: 300 }, () => [-122 + random() * 48, 28 + random() * 19, 0.1 + random() ** 3 * 3]);
  return Array.from({ length: 1_000_000 }, () => {
    const [x, y, spread] = towns[Math.floor(random() * towns.length)];
    const [far, angle] = [spread * Math.sqrt(-Math.log(random())), random() * 2 * Math.PI];
    return feature(
      "Point",
      [fixed(x + far * Math.cos(angle)), fixed(y + far * Math.sin(angle))],
      Math.floor(random() * 100),
    );
  });
}

/** Hexagons that tile the ground, 500 by 400. */
export function polygons() {
  return Array.from({ length: 200_000 }, (_, at) => {
    const [column, row] = [at % 500, Math.floor(at / 500)];
    const corners = [
      [0, -2],
      [1, -1],
      [1, 1],
      [0, 2],
      [-1, 1],
      [-1, -1],
      [0, -2],
    ];
    const ring = corners.map(([x, y]) => [
      fixed(-122 + (2 * column + (row % 2) + x) * 0.048),
      fixed(26 + (3 * row + y) * 0.019),
    ]);
    return feature(
      "Polygon",
      [ring],
      Math.round(50 + 20 * Math.sin(column / 30) + 20 * Math.cos(row / 25) + 10 * random()),
    );
  });
}

/** Writes what `make` gives as a GeoJSON file named after it, and returns the path. */
export function writeLayer(folder, make) {
  const path = join(folder, `${make.name}.geojson`);
  writeFileSync(path, `{"type":"FeatureCollection","features":[${make().join(",\n")}]}`);
  return path;
}
