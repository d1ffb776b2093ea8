// A quiet style for vector tiles, which bring none. It goes by the layer names of Protomaps, OpenMapTiles and
// Shortbread, and draws any other layer in grey. The colours are translucent, so they suit a light map and a dark one.
import type { LayerSpecification } from "maplibre-gl";

/** From the bottom up. */
const COLORS: [name: RegExp, color: string][] = [
  [/^(earth|land$)/, "#00000000"],
  [/landcover|landuse|natural|park|sites/, "#7fa86a26"],
  [/water|ocean/, "#5b9bd066"],
  [/building/, "#8a858055"],
  [/road|street|transport|transit/, "#8a8580aa"],
  [/boundar/, "#9a7fa0aa"],
  [/./, "#8a858077"],
];
const NAMED = /^(places?|place_labels)$/;
const UNDRAWN = /poi|housenumber|addresses|_name$|_labels?$|peak/;

export function vectorLayers(source: string, names: string[]): LayerSpecification[] {
  const rank = (name: string) => COLORS.findIndex(([pattern]) => pattern.test(name));
  const layer = (name: string, type: string, geometry: string, paint: object, more = {}) => ({
    id: `${source}/${name}/${type}`,
    source,
    "source-layer": name,
    type,
    filter: ["in", geometry, ["geometry-type"]],
    paint,
    ...more,
  });
  const shapes = (name: string) => {
    const color = COLORS[rank(name)][1];
    const width = ["interpolate", ["exponential", 1.6], ["zoom"], 10, 0.6, 18, 6];
    const isOther = rank(name) === COLORS.length - 1;
    return [
      layer(name, "fill", "Polygon", { "fill-color": color }),
      layer(name, "line", "LineString", { "line-color": color, "line-width": width }),
      ...(isOther ? [layer(name, "circle", "Point", { "circle-color": color, "circle-radius": 2 })] : []),
    ];
  };
  const labels = (name: string) => {
    const paint = { "text-color": "#383e48", "text-halo-color": "#ffffff", "text-halo-width": 1.3 };
    const layout = {
      "text-field": ["get", "name"],
      "text-font": ["Inter", "Arial"],
      "text-size": 12,
      "text-padding": 8,
    };
    return layer(name, "symbol", "Point", paint, { layout });
  };
  const drawn = names.filter((name) => name && !NAMED.test(name) && !UNDRAWN.test(name));
  return [
    ...drawn.sort((a, b) => rank(a) - rank(b)).flatMap(shapes),
    ...names.filter((name) => NAMED.test(name)).map(labels),
  ] as LayerSpecification[];
}
