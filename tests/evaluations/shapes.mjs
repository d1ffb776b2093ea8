// Whether two shapes are the same to an analyst. The geometry is JTS's, so that the grader shares none with Alidade.
import DiscreteHausdorffDistance from "jsts/org/locationtech/jts/algorithm/distance/DiscreteHausdorffDistance.js";
import GeometryFactory from "jsts/org/locationtech/jts/geom/GeometryFactory.js";
import GeoJSONReader from "jsts/org/locationtech/jts/io/GeoJSONReader.js";
import BufferOp from "jsts/org/locationtech/jts/operation/buffer/BufferOp.js";
import OverlayOp from "jsts/org/locationtech/jts/operation/overlay/OverlayOp.js";
import RelateOp from "jsts/org/locationtech/jts/operation/relate/RelateOp.js";
import IsValidOp from "jsts/org/locationtech/jts/operation/valid/IsValidOp.js";

const LEAST_OVERLAP = 0.97;
const reader = new GeoJSONReader(new GeometryFactory());

export const shapeOf = (geometry) => (geometry ? reader.read(geometry) : null);
export const isInside = (inner, outer) => RelateOp.contains(outer, inner);

/** What is wrong with `got`, if anything. `metre` is about a metre in the shapes' units. */
export function shapeFault(got, expected, metre) {
  if (!got || !expected) return got === expected ? undefined : `it has ${got ? "a" : "no"} geometry`;
  if (got.getDimension() !== expected.getDimension()) return `it is a ${got.getGeometryType()}`;
  if (expected.getDimension() === 2) {
    if (!got.getEnvelopeInternal().intersects(expected.getEnvelopeInternal())) return "it is somewhere else";
    if (!IsValidOp.isValid(got)) return "its polygon is invalid";
    // A reference may cross itself by rounding. Growing it by a millimetre mends that.
    const shared = OverlayOp.intersection(got, BufferOp.bufferOp(expected, metre / 1000)).getArea();
    const overlap = shared / (got.getArea() + expected.getArea() - shared);
    return overlap >= LEAST_OVERLAP ? undefined : `it overlaps by ${(overlap * 100).toFixed(1)} %`;
  }
  const allowed = 2 * metre + 0.01 * expected.getLength();
  if (Math.abs(got.getLength() - expected.getLength()) > allowed) return "its length differs";
  const apart = DiscreteHausdorffDistance.distance(got, expected);
  return apart <= allowed ? undefined : `it is about ${Math.round(apart / metre)} m away`;
}
