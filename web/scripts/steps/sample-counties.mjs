import GeometryFactory from "jsts/org/locationtech/jts/geom/GeometryFactory.js";
import GeoJSONReader from "jsts/org/locationtech/jts/io/GeoJSONReader.js";
import GeoJSONWriter from "jsts/org/locationtech/jts/io/GeoJSONWriter.js";
import BufferOp from "jsts/org/locationtech/jts/operation/buffer/BufferOp.js";
import IsValidOp from "jsts/org/locationtech/jts/operation/valid/IsValidOp.js";
import { feature } from "topojson-client";

// Each state's FIPS code, then its postal code.
const states = `
  01AL 02AK 04AZ 05AR 06CA 08CO 09CT 10DE 11DC 12FL 13GA 15HI 16ID 17IL 18IN 19IA 20KS 21KY 22LA 23ME 24MD 25MA 26MI
  27MN 28MS 29MO 30MT 31NE 32NV 33NH 34NJ 35NM 36NY 37NC 38ND 39OH 40OK 41OR 42PA 44RI 45SC 46SD 47TN 48TX 49UT 50VT
  51VA 53WA 54WV 55WI 56WY 60AS 66GU 69MP 72PR 78VI`;
const postalCodes = new Map(states.match(/\w+/g).map((pair) => [pair.slice(0, 2), pair.slice(2)]));

export function countiesIn(atlas) {
  const stateNames = new Map(atlas.objects.states.geometries.map((state) => [state.id, state.properties.name]));
  const sorted = feature(atlas, atlas.objects.counties).features.sort((a, b) => a.id - b.id);
  const features = sorted.map(({ id, properties: { name }, geometry }) => {
    const state = id.slice(0, 2);
    const properties = { fips: id, name, state: postalCodes.get(state), state_name: stateNames.get(state) };
    return { type: "Feature", properties, geometry: mend(tidy(geometry)) };
  });
  return { type: "FeatureCollection", features };
}

/**
 * The atlas winds its rings against RFC 7946, and its simplification has collapsed a few of them to lines. No ring
 * crosses 180°: the western Aleutians are separate parts at eastern longitudes, as the RFC asks.
 */
function tidy({ type, coordinates }) {
  const parts = (type === "Polygon" ? [coordinates] : coordinates)
    .map((rings) => rings.map(tidyRing))
    .filter(([shell]) => hasArea(shell))
    .map((rings) => rings.filter(hasArea));
  if (parts.length === 0) return null;
  return parts.length === 1 ? { type: "Polygon", coordinates: parts[0] } : { type: "MultiPolygon", coordinates: parts };
}

/** The simplification has also left some rings with spikes, or touching themselves. JTS winds as the atlas does. */
function mend(geometry) {
  const read = (geometry) => new GeoJSONReader(new GeometryFactory()).read(geometry);
  if (!geometry || new IsValidOp(read(geometry)).isValid()) return geometry;
  // A spike at its top hides which way a ring winds, and then only one winding gives the whole shape.
  const [one, other] = [geometry, tidy(geometry)].map((wound) => BufferOp.bufferOp(read(wound), 0));
  const mended = one.getArea() > other.getArea() ? one : other;
  if (Math.abs(mended.getArea() / read(geometry).getArea() - 1) > 0.001)
    throw new Error("A county lost some of its area.");
  return tidy(new GeoJSONWriter().write(mended));
}

function tidyRing(ring) {
  return ring.map((point) => point.map((degrees) => Number(degrees.toFixed(5)))).reverse();
}

function hasArea(ring) {
  return new Set(ring.map(String)).size >= 3;
}
