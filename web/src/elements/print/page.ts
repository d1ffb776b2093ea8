// Lays out the print page, in points, and draws it.
import type { DrawnPage, PageRequest } from "../../../generated/protocol.ts";
import type { Session } from "../../contract.ts";
import { base64 } from "../../pictures.ts";
import { encode } from "../canvas.ts";
import { t } from "../i18n.ts";
import { boundsOf, wrapped } from "../map/bounds.ts";
import { drawNorth, drawRemark, drawScale } from "./furniture.ts";
import { drawGraticule, GRATICULE_ROOM } from "./graticule.ts";
import { COLUMN_GAP, PrintedLegend } from "./legend.ts";
import { type MapPicture, type MapRequest, pictureMap } from "./map-picture.ts";
import { type Box, INK, LEADING, MUTED, Pen, POINTS_A_PIXEL } from "./pen.ts";

export type PageContent = Omit<PageRequest, "encoding">;

export interface DrawnSheet extends DrawnPage {
  canvas: HTMLCanvasElement;
  map: MapPicture;
  /** Where the map is. */
  frame: Box;
}

/** The short side and the long one. */
export const PAPERS = { a4: [595.276, 841.89], letter: [612, 792] };

const MARGIN = 34;
const [TITLE, NOTE, CREDITS] = [
  { size: 20, weight: 600 },
  { size: 10.5, color: MUTED },
  { size: 7, color: MUTED },
];
/** Of the room under the heading. */
const LEGENDS_LARGEST_SHARE = 0.36;

/** The answer to the service `page`. */
export async function printPage(session: Session, request: PageRequest, signal: AbortSignal): Promise<Blob> {
  const sheet = await drawPage(session, request, (map) => pictureMap(session, map, signal));
  const { canvas, size, pixels, bbox, lines, thinned, rows_left_out, lacks_background } = sheet;
  const drawn: DrawnPage = { size, pixels, bbox, lines, thinned, rows_left_out, lacks_background };
  const picture = await (request.encoding === "png"
    ? encode(canvas, "image/png")
    : encode(canvas, "image/jpeg", request.encoding === "jpeg" ? 0.96 : 0.85));
  return new Blob([JSON.stringify(drawn), "\n", request.encoding === "for_model" ? await base64(picture) : picture]);
}

export async function drawPage(
  session: Session,
  content: PageContent,
  picture: (request: MapRequest) => Promise<MapPicture>,
): Promise<DrawnSheet> {
  const { project, paper, orientation, bbox, dots_per_inch: dotsPerInch } = content;
  const [width, height] = orientation === "portrait" ? PAPERS[paper] : PAPERS[paper].toReversed();
  const pen = new Pen(width, height, dotsPerInch);
  const layers = project.layers.filter((layer) => layer.visible && boundsOf(layer)).reverse();
  const room = width - 2 * MARGIN;

  const top = drawHeading(pen, content, room);
  const ofBasemap = t("Basemap: Natural Earth (public domain). Cities: GeoNames (CC BY 4.0).");
  const credits = [...new Set(layers.flatMap(({ credits }) => credits)), ofBasemap, t("Projection: Web Mercator.")];
  const creditLines = pen.wrap(credits.map(asSentence).join(" "), CREDITS, room, 12);
  const bottom = height - MARGIN - creditLines.length * CREDITS.size * LEADING;
  const frame = { x: MARGIN, y: top, width: room, height: bottom - 5 - GRATICULE_ROOM - top };
  const rowsLeftOut = content.legend && layers.length > 0 ? await drawLegend(frame) : 0;

  // A map has whole pixels.
  const [across, down] = [frame.width, frame.height].map((points) => Math.floor(points / POINTS_A_PIXEL));
  [frame.width, frame.height] = [across * POINTS_A_PIXEL, down * POINTS_A_PIXEL];
  const map = await picture({
    project,
    bbox,
    width: across,
    height: down,
    pixelRatio: dotsPerInch / 96,
    placeNames: content.place_names,
  });
  drawMap(pen, frame, map, paper === "letter");
  pen.write(creditLines, CREDITS, MARGIN, bottom);

  const { canvas } = pen.context;
  return {
    canvas,
    map,
    frame,
    size: [width, height],
    pixels: [canvas.width, canvas.height],
    bbox: wrapped(map.bounds),
    lines: pen.lines,
    thinned: map.thinned,
    rows_left_out: rowsLeftOut,
    lacks_background: map.lacksBackground,
  };

  /** Takes its room out of `frame`: beside the map on a wide page, and under it on a tall one. */
  async function drawLegend(frame: Box): Promise<number> {
    const legend = await PrintedLegend.of(session, layers, pen);
    if (orientation === "landscape") {
      const most = { ...frame, width: frame.width * LEGENDS_LARGEST_SHARE };
      // Rounded up, or the last digit of a sum could keep the widest row out.
      const width = Math.ceil(legend.widthIn(most));
      frame.width -= width + COLUMN_GAP;
      return legend.draw({ ...frame, x: frame.x + frame.width + COLUMN_GAP, width });
    }
    const height = legend.heightIn({ ...frame, height: frame.height * LEGENDS_LARGEST_SHARE });
    frame.height -= height + 8;
    return legend.draw({ ...frame, y: frame.y + frame.height + GRATICULE_ROOM + 6, height });
  }
}

function asSentence(credit: string): string {
  return /[.。]$/.test(credit) ? credit : `${credit}.`;
}

/** Gives the `y` at which the map starts. */
function drawHeading(pen: Pen, { title, note }: PageContent, room: number): number {
  const type = pen.wrap(title, TITLE, room).length > 2 ? { ...TITLE, size: 14 } : TITLE;
  const under = pen.write(pen.wrap(title, type, room, 6), type, MARGIN, MARGIN - 4);
  return pen.write(pen.wrap(note, NOTE, room, 14), NOTE, MARGIN, under) + 12;
}

function drawMap(pen: Pen, frame: Box, map: MapPicture, withMiles: boolean): void {
  pen.context.drawImage(map.canvas, frame.x, frame.y, frame.width, frame.height);
  drawNorth(pen, frame);
  drawScale(pen, frame, map.metres / POINTS_A_PIXEL, map.latitude, withMiles);
  const layers = map.thinned.join(", ");
  if (layers) drawRemark(pen, frame, t("Not every feature is drawn at this scale: {layers}.", { layers }), "top left");
  if (map.backgroundCredit)
    drawRemark(pen, frame, t("Background: {credit}", { credit: map.backgroundCredit }), "bottom right");
  pen.box(frame, undefined, INK);
  drawGraticule(pen, frame, map.bounds);
}
