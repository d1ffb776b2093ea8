// A small map of where some data would land.
import { html, svg } from "lit";
import { formatNumber, t } from "../../i18n.ts";
import type { Outlines } from "../../map/basemap.ts";
import type { Bounds } from "../../map/bounds.ts";

type Position = [longitude: number, latitude: number];

const [WIDTH, HEIGHT] = [300, 184];
/** Enough coast and border to know a place by, in degrees of latitude. */
const LEAST_SPAN = 12;
const RADIANS = Math.PI / 180;

export function locator({ land, borders, cities }: Outlines, bbox: Bounds | null, points: Position[]) {
  const [west, south, east, north] = bbox ?? [-140, -45, 160, 65];
  const centre: Position = [(west + east) / 2, (south + north) / 2];
  const squeeze = Math.max(Math.cos(centre[1] * RADIANS), 0.3);
  const span = Math.max(LEAST_SPAN, (north - south) * 1.3, ((east - west) * squeeze * 1.5 * HEIGHT) / WIDTH);
  const scale = HEIGHT / span;
  const pixel = ([x, y]: Position): Position => [
    WIDTH / 2 + (x - centre[0]) * squeeze * scale,
    HEIGHT / 2 - (y - centre[1]) * scale,
  ];
  const path = (lines: Position[][]) =>
    lines
      .map((line) => [
        ...new Set(
          line.map((at) =>
            pixel(at)
              .map((value) => value.toFixed(1))
              .join(" "),
          ),
        ),
      ])
      .filter((line) => line.length > 1)
      .map((line) => `M${line.join("L")}`)
      .join("");
  const [[left, top], [right, bottom]] = [pixel([west, north]), pixel([east, south])];
  const caption = bbox ? whereabouts(centre, cities) : t("It cannot be placed yet.");
  return html`<figure>
    <svg class="frame" viewBox="0 0 ${WIDTH} ${HEIGHT}" preserveAspectRatio="xMidYMid slice" aria-hidden="true">
      <path class="land" fill-rule="evenodd" d=${path(land)} />
      <path class="borders" d=${path(borders)} />
      ${bbox && svg`<rect class="extent" x=${left - 7} y=${top - 7} width=${right - left + 14} height=${bottom - top + 14} rx="7" />`}
      ${points.map(pixel).map(([x, y]) => svg`<circle class="data" cx=${x} cy=${y} r="3" />`)}
    </svg>
    <figcaption class="small muted" role="status">${caption}</figcaption>
  </figure>`;
}

function whereabouts([x, y]: Position, cities: Outlines["cities"]): string {
  const kilometres = ([, lon, lat]: Outlines["cities"][number]) => {
    const cosine =
      Math.sin(y * RADIANS) * Math.sin(lat * RADIANS) +
      Math.cos(y * RADIANS) * Math.cos(lat * RADIANS) * Math.cos((x - lon) * RADIANS);
    return 6371 * Math.acos(Math.min(cosine, 1));
  };
  const nearest = cities.reduce((best, city) => (kilometres(city) < kilometres(best) ? city : best));
  const [distance, city] = [kilometres(nearest), nearest[0]];
  if (distance < 15) return t("Centred near {city}.", { city });
  return t("Centred {distance} km from {city}.", {
    distance: formatNumber(distance, { maximumSignificantDigits: 2 }),
    city,
  });
}
