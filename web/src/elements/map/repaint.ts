import type { LayerSpecification, Map as MapLibreMap } from "maplibre-gl";

/** Gives a layer that is on the map the paint of `layer`, and resets what only `before` had set. */
export function repaint(map: MapLibreMap, layer: LayerSpecification, before?: LayerSpecification): void {
  type Paint = Parameters<MapLibreMap["setPaintProperty"]>;
  const [paint, old] = [layer.paint ?? {}, before?.paint ?? {}] as Record<string, Paint[2]>[];
  for (const name of Object.keys({ ...old, ...paint })) {
    if (JSON.stringify(paint[name]) !== JSON.stringify(old[name]))
      map.setPaintProperty(layer.id, name as Paint[1], paint[name]);
  }
}
