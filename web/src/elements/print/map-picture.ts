// Draws a project on a map of its own, out of sight, so that any size and any state can be printed.
import type { Manifest } from "../../../generated/protocol.ts";
import type { Session } from "../../contract.ts";
import { t } from "../i18n.ts";
import { MapAdapter } from "../map/adapter.ts";
import { drawBackground, webHost } from "../map/background.ts";
import { basemapStyle, fillBasemap, FIRST_LABEL_LAYER } from "../map/basemap.ts";
import { type Bounds, fittable } from "../map/bounds.ts";
import * as maplibre from "../map/maplibre.ts";
import { copy, drawn } from "../map/picture.ts";
import { fenceLabels } from "./fence.ts";

export interface MapRequest {
  project: Manifest;
  bbox: Bounds;
  /** In CSS pixels, in which lines and labels have the sizes that they have on a screen. */
  width: number;
  height: number;
  pixelRatio: number;
  placeNames: boolean;
}

export interface MapPicture {
  canvas: HTMLCanvasElement;
  bounds: Bounds;
  /** The `bbox` that gives this very picture. */
  framed: Bounds;
  /** What a CSS pixel covers on the ground, from west to east at the `latitude` of the centre. */
  metres: number;
  latitude: number;
  thinned: string[];
  backgroundCredit?: string;
  lacksBackground: boolean;
}

/** Of the WGS84 ellipsoid. */
const [RADIUS, ECCENTRICITY_SQUARED] = [6378137, 0.00669437999014];
const WORLD_PIXELS_AT_ZOOM_0 = 512;
const PADDING = 12;
/** The map draws itself again for each tile that comes, which at a printer's resolution is slow without a GPU. */
const PIXEL_RATIO_WHILE_LOADING = 0.25;

export async function pictureMap(session: Session, request: MapRequest, signal: AbortSignal): Promise<MapPicture> {
  const { project, bbox, width, height, pixelRatio } = request;
  const container = Object.assign(document.createElement("div"), { inert: true });
  container.style.cssText = `all: initial; position: fixed; left: -9999px; top: 0; width: ${width}px; height: ${height}px`;
  document.body.append(container);
  const life = new AbortController();
  let map, adapter, failure: Error | undefined;
  try {
    map = new maplibre.Map({
      container,
      pixelRatio: PIXEL_RATIO_WHILE_LOADING,
      style: basemapStyle(false),
      bounds: fittable(bbox),
      fitBoundsOptions: { padding: PADDING, maxZoom: bbox[0] === bbox[2] && bbox[1] === bbox[3] ? 15 : 22 },
      interactive: false,
      attributionControl: false,
      trackResize: false,
      fadeDuration: 0,
    });
    map.on(
      "error",
      ({ error }) =>
        (failure ??= new Error(t("Part of the map could not be drawn: {cause}", { cause: error.message }))),
    );
    // A hidden tab gets no frames, without which a style does not load.
    if (!(await drawn(map, signal))) throw new Error(t("The map took too long to draw."));
    adapter = new MapAdapter(showing(session, project), map, maplibre, FIRST_LABEL_LAYER);
    const background = await addBackground(map, session, project, life.signal);
    const notes = map.getLayersOrder().find((id) => id.includes("/notes/"));
    fenceLabels(map, width, height, notes);
    if (!request.placeNames) hidePlaceNames(map);
    await fillBasemap(map, signal);
    if (!(await drawn(map, signal))) throw new Error(t("The map took too long to draw."));
    if (failure) throw failure;
    map.setPixelRatio(pixelRatio);
    const corners = [map.unproject([PADDING, height - PADDING]), map.unproject([width - PADDING, PADDING])];
    const framed = corners.flatMap((corner) => corner.toArray()) as Bounds;
    const [latitude, bounds] = [map.getCenter().lat, map.getBounds().toArray().flat() as Bounds];
    const metres = lengthOfParallel(latitude) / (WORLD_PIXELS_AT_ZOOM_0 * 2 ** map.getZoom());
    return { canvas: copy(map, Infinity), bounds, framed, metres, latitude, thinned: adapter.thinned(), ...background };
  } finally {
    life.abort();
    adapter?.remove();
    map?.remove();
    container.remove();
  }
}

function hidePlaceNames(map: maplibre.Map): void {
  const ofBackdrop = map.getLayersOrder().filter((id) => /^(basemap|alidade-background)-/.test(id));
  for (const id of ofBackdrop) if (map.getLayer(id)!.type === "symbol") map.setLayoutProperty(id, "visibility", "none");
}

function lengthOfParallel(latitude: number): number {
  const angle = (latitude * Math.PI) / 180;
  return (2 * Math.PI * RADIUS * Math.cos(angle)) / Math.sqrt(1 - ECCENTRICITY_SQUARED * Math.sin(angle) ** 2);
}

/** The session as if `project` were all that it had. A map of it neither follows the session nor tells it where it looks. */
function showing(session: Session, project: Manifest): Session {
  const still: Partial<Session> = {
    state: { ...session.state, project, draft: null },
    selection: [],
    tiles: session.tiles,
    view: (request, signal) => session.view(request, signal),
    subscribe: () => () => {},
    attachMap: () => () => {},
    request: () => Promise.resolve({ type: "ok", written: [] }),
  };
  return still as Session;
}

/** What it gives is kept up to date while the tiles load. */
async function addBackground(map: maplibre.Map, { tiles }: Session, { background }: Manifest, signal: AbortSignal) {
  const outcome: Pick<MapPicture, "backgroundCredit" | "lacksBackground"> = { lacksBackground: !!background };
  if (!background || !tiles.allowed.has(background.url)) return outcome;
  Object.assign(outcome, {
    backgroundCredit: background.attribution || webHost(background.url),
    lacksBackground: false,
  });
  const listener = {
    credited: (credit: string) => (outcome.backgroundCredit = background.attribution || credit),
    failed: () => (outcome.lacksBackground = true),
  };
  await drawBackground(map, maplibre, tiles, background, listener, signal);
  return outcome;
}
