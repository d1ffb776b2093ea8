import { html, type PropertyValues } from "lit";
import { Globe, Info, Minus, Palette, Plus } from "lucide";
import type { Map as MapLibreMap } from "maplibre-gl";
import type { Background, State } from "../../../generated/protocol.ts";
import type { Selection } from "../../contract.ts";
import { define } from "../define.ts";
import { DeskElement } from "../desk/desk-element.ts";
import type { Pixel } from "../draw/geometry.ts";
import { renderSelection } from "../draw/strip.ts";
import { t } from "../i18n.ts";
import { icon } from "../icons.ts";
import { MapAdapter, type Trial } from "../map/adapter.ts";
import { drawBackground, webHost } from "../map/background.ts";
import { basemapStyle, fillBasemap, FIRST_LABEL_LAYER, recolorBasemap } from "../map/basemap.ts";
import { type Bounds, boundsOf, fittable, isSeenIn, overlaps, union } from "../map/bounds.ts";
import { entriesOf, isDrafting, isReshaped } from "../map/draft.ts";
import type { Protocols } from "../map/protocols.ts";
import { type Picked, sceneOf } from "../map/scene.ts";
import { openMarks } from "../marks/commands.ts";
import { theme } from "../theme.ts";
import { isRemembered, remember } from "./allowed-tiles.ts";
import "./feature-card.ts";
import { mapViewStyles, NARROW_MAP } from "./map-view.styles.ts";
import { causeOf } from "./notices.ts";

interface DrawnBackground {
  key: string;
  life: AbortController;
  credit?: string;
}

const WORLD: Bounds = [-150, -40, 170, 68];

/** Of the drawing tools, which lie over the top of the map. */
const TOOLS_HEIGHT = 40;

/** The editor's own map, with what floats over it. Fires `peek` with a boolean, and `move` with the new bounds. */
export class MapView extends DeskElement {
  static override properties = {
    peek: { type: Boolean },
    remembers: { type: Boolean },
    features: { state: true },
    picked: { state: true },
    thinned: { state: true },
    broken: { state: true },
  };
  declare peek: boolean;
  /** Keep the backgrounds that the person agrees to in `localStorage`. */
  declare remembers: boolean;
  declare private features?: Picked[];
  declare private picked?: Picked;
  declare private thinned?: string;
  declare private broken?: string;

  static override styles = [theme, mapViewStyles];

  /** Set once its style has loaded. */
  map?: MapLibreMap;
  #settle!: () => void;
  /** Resolves once the first map is drawn, or cannot be. */
  readonly settled = new Promise<void>((resolve) => (this.#settle = resolve));
  #protocols?: Protocols;
  #adapter?: MapAdapter;
  #life?: AbortController;
  #dark = false;
  /** Where to look once there is a map. */
  #wanted?: Bounds;
  /** The state that was last drawn, and the ids of all the layers that this project has shown. */
  #drawn?: State;
  readonly #known = new Set<string>();

  #background?: DrawnBackground;
  #hasSurface = false;
  /** As last seen. The card goes when a new one lacks its feature. */
  #selection?: Selection;

  /** Shows all of `bounds`, with room round it. */
  fit(bounds: Bounds, animate = true): void {
    const margin = Math.min(40, this.clientWidth / 12, this.clientHeight / 12);
    const top = Math.min(margin + TOOLS_HEIGHT, this.clientHeight / 4);
    // The world is only a backdrop, and may run under the layer list.
    const padding = { top, right: margin, bottom: margin, left: margin + (bounds === WORLD ? 0 : this.#covered) };
    this.map?.fitBounds(fittable(bounds), { padding, maxZoom: 15, animate, duration: 700 });
  }

  /** Shows exactly `bounds`, as `view` gave them. */
  go(bounds: Bounds): void {
    const padding = { top: 0, right: 0, bottom: 0, left: this.#covered };
    this.map?.fitBounds(fittable(bounds), { padding, duration: 700 });
  }

  /** What is in sight beside the layer list. */
  get view(): Bounds {
    return this.#view;
  }

  get dark(): boolean {
    return this.#dark;
  }

  tryOn(trial?: Trial): void {
    this.#adapter?.tryOn(trial);
  }

  /** Goes back to the bounds that a `move` gave, as soon as there is a map and a project. */
  lookAt(bounds: Bounds): void {
    this.#wanted = bounds;
    this.requestUpdate();
  }

  /** The features at a pixel, from the top. */
  featuresAt(point: Pixel): Picked[] {
    return this.#adapter?.pick(point).features ?? [];
  }

  /** As a click there does. One that `adds` puts the feature into the selection, or takes it out. */
  selectAt(point: Pixel, adds: boolean): void {
    const note = this.#adapter?.noteAt(point);
    if (note) return openMarks(this.desk!, (panel) => panel.editNote(note));
    const { features = [], crowded = false } = this.#adapter?.pick(point) ?? {};
    this.features = features;
    if (!adds) this.#choose(features[0]);
    else if (features[0]) this.#toggle(features[0]);
    if (crowded && features.length === 0)
      this.map?.zoomTo(this.map.getZoom() + 2, { around: this.map.unproject([point.x, point.y]) });
  }

  override connectedCallback(): void {
    super.connectedCallback();
    const { signal } = (this.#life = new AbortController());
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.requestUpdate(), { signal });
    this.#start(signal)
      .catch((error: unknown) => (this.broken = causeOf(error)))
      .finally(this.#settle);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    if (this.map) this.#wanted = this.#view;
    this.#adapter?.remove();
    this.#drawBackground(undefined);
    this.#life?.abort();
    this.#adapter = this.map = undefined;
  }

  protected override willUpdate(changed: PropertyValues): void {
    super.willUpdate(changed);
    if (changed.has("project")) {
      this.#adapter?.remove();
      this.#adapter = this.#drawn = undefined;
      this.#known.clear();
      this.#drawBackground(undefined);
    }
    if (this.#hasTool && !this.#hasSurface) {
      this.#hasSurface = true;
      this.attempt(t("The tool could not be loaded"), () => import("../draw/surface.ts"));
    }
    // The card would be in the tool's way.
    if (this.#hasTool) this.picked = undefined;
    const { picked, state } = this;
    const [before, selection] = [this.#selection, this.session?.selection];
    this.#selection = selection;
    if (!picked) return;
    const isSelected = selection?.some(([layer, ids]) => layer === picked.layer.id && ids.includes(picked.id));
    if (selection !== before && !isSelected) return void (this.picked = undefined);
    const data = JSON.stringify(picked.layer.data);
    const scene = state && !changed.has("project") ? sceneOf(state, this.peek) : [];
    const versions = scene.map(({ layer }) => layer).filter(({ id }) => id === picked.layer.id);
    if (versions.some((layer) => JSON.stringify(layer.data) === data)) return;
    // The card outlasts an edit that keeps the layer's rows.
    const layer = versions.find(({ data }) => data.ids === picked.layer.data.ids);
    const at = this.features?.indexOf(picked) ?? -1;
    this.features = this.features?.map((other) => (layer?.id === other.layer.id ? { ...other, layer } : other));
    this.picked = layer && this.features?.[at];
  }

  protected override updated(): void {
    const { map, session, peek } = this;
    this.toggleAttribute("card-at-foot", !!this.picked && this.clientWidth <= NARROW_MAP);
    if (!map) return;
    const dark = this.#isDark();
    if (dark !== this.#dark) recolorBasemap(map, (this.#dark = dark));
    if (!session) return;
    if (this.#drawn !== session.state || this.#wanted) this.#follow(session.state);
    this.#adapter ??= new MapAdapter(session, map, this.#protocols!, FIRST_LABEL_LAYER);
    this.#adapter.go = (bounds) => this.go(bounds);
    this.#adapter.show({ peek, dark });
    this.#drawBackground(this.#allowedBackground);
  }

  protected override render() {
    const { state, picked } = this;
    const layers = (state?.draft ?? state?.project)?.layers ?? [];
    const credits = new Set(layers.filter(({ visible }) => visible).flatMap(({ credits }) => credits));
    const [wanted, allowed] = [(state?.draft ?? state?.project)?.background, this.#allowedBackground];
    const ofTiles = allowed && (allowed.attribution || this.#background?.credit || webHost(allowed.url));
    // A licence may ask for its credit to be in sight, so the line leads with those of the network's data.
    const inSight = [
      ofTiles,
      ...[...credits].filter((credit) => credit.startsWith("©")).map((credit) => credit.split(/ \(|,/)[0]),
    ];
    const ofBasemap = credits.size > 0 ? t("Natural Earth, GeoNames and others") : t("Natural Earth, GeoNames");
    const drafting = !!state && isDrafting(state);
    const zoom = (label: string, face: typeof Plus, run: () => void) =>
      html`<button class="quiet square" aria-label=${label} title=${label} @click=${run}>${icon(face)}</button>`;
    return html`
      <div class="map" @keydown=${this.#key}></div>
      ${drafting ? html`<div class="frame"></div>` : null}
      ${
        this.broken
          ? html`<div class="broken" role="alert">
              <h2>${t("The map could not start")}</h2>
              <p class="muted">${this.broken}</p>
            </div>`
          : null
      }
      <div class="top" @keydown=${this.#key}>
        <alidade-tool-strip .desk=${this.desk}></alidade-tool-strip>
        ${this.#hasSurface ? html`<alidade-drawing-surface .desk=${this.desk} .map=${this.map}></alidade-drawing-surface>` : null}
        ${drafting ? this.#draftChip(state) : null}
        ${this.desk ? renderSelection(this.desk, () => this.#choose(undefined)) : null}
        ${wanted && !allowed ? this.#backgroundChip(wanted) : null}
        ${
          this.thinned
            ? html`<p class="chip muted" role="status">
                ${icon(Info)}
                ${t("Thinned at this zoom: {layers}. Zoom in to see every feature.", { layers: this.thinned })}
              </p>`
            : null
        }
        ${
          picked
            ? html`<alidade-feature-card
                .desk=${this.desk}
                .features=${this.features}
                .picked=${picked}
                @pick=${(event: CustomEvent<Picked | null>) => this.#choose(event.detail ?? undefined)}
                @leave=${() => (this.picked = undefined)}
              ></alidade-feature-card>`
            : null
        }
      </div>
      <div class="zoom">
        ${zoom(t("Zoom in"), Plus, () => this.map?.zoomIn())} ${zoom(t("Zoom out"), Minus, () => this.map?.zoomOut())}
      </div>
      <details class="credits">
        <summary class="truncate">
          ${[...new Set(inSight.filter(Boolean)), ofBasemap].join(" · ")}
        </summary>
        ${ofTiles ? html`<p>${t("Background: {credit}", { credit: ofTiles })}</p>` : null}
        <p>${t("Basemap: Natural Earth (public domain). Cities: GeoNames (CC BY 4.0). Drawn with MapLibre.")}</p>
        ${[...credits].map((credit) => html`<p>${credit}</p>`)}
      </details>
    `;
  }

  /** Whether clicks and keys belong to a tool, and not to plain selecting. */
  get #hasTool(): boolean {
    return !!this.desk && this.desk.tool !== "select";
  }

  /** The background that is wanted, if the person has agreed to contact its server. */
  get #allowedBackground(): Background | undefined {
    const { state, session } = this;
    const wanted = (state?.draft ?? state?.project)?.background;
    const isAllowed =
      wanted && (session?.tiles.allowed.has(wanted.url) || (this.remembers && isRemembered(wanted.url)));
    return isAllowed ? wanted : undefined;
  }

  #backgroundChip({ url }: Background) {
    const allow = () => {
      this.session?.tiles.allowed.add(url);
      this.requestUpdate();
    };
    return html`<div class="chip asking" role="group" aria-label=${t("Background")}>
      ${icon(Globe)}
      <span>${t("This project has a background from {host}.", { host: webHost(url) ?? url })}</span>
      <button @click=${allow}>${t("Load it")}</button>
    </div>`;
  }

  #drawBackground(background: Background | undefined): void {
    // Only vector tiles are drawn in our own colours.
    const key = JSON.stringify(background && [background, this.#dark && /pmtiles|tilejson/.test(background.kind)]);
    if (key === this.#background?.key) return;
    this.#background?.life.abort();
    this.#background = undefined;
    if (!background) return;
    if (this.remembers) remember(background.url);
    const drawn: DrawnBackground = { key, life: new AbortController() };
    const listener = {
      credited: (credit: string) => {
        drawn.credit = credit;
        this.requestUpdate();
      },
      failed: (error: unknown) =>
        this.notify({ tone: "failure", title: t("The background could not be drawn"), details: [causeOf(error)] }),
    };
    this.#background = drawn;
    void drawBackground(
      this.map!,
      this.#protocols!,
      this.session!.tiles,
      background,
      listener,
      drawn.life.signal,
      this.#dark,
    );
  }

  #draftChip(state: State) {
    const toggle = () => this.dispatchEvent(new CustomEvent("peek", { detail: !this.peek }));
    const entries = entriesOf(state.project, state.draft);
    const removes = entries.some(
      ({ layer, applied, change }) => change === "removed" || (applied && applied.data.rows > layer.data.rows),
    );
    const reshapes = entries.some(({ layer, applied }) => applied && isReshaped(applied, layer));
    const former = removes ? t("removed") : reshapes && t("before");
    return html`<div class="chip draft" role="group" aria-label=${t("Draft")}>
      <span class="key"></span>
      <h2>${t("Draft")}</h2>
      <span class="muted truncate">${t("not applied yet")}</span>
      ${former && !this.peek ? html`<span class="key removed wide-only"></span><span class="muted wide-only">${former}</span>` : null}
      <button aria-pressed=${this.peek} @click=${toggle}>${icon(Palette)} ${t("Show colours")}</button>
    </div>`;
  }

  async #start(signal: AbortSignal): Promise<void> {
    const [maplibre] = await Promise.all([import("../map/maplibre.ts"), this.updateComplete]);
    if (signal.aborted) return;
    this.#dark = this.#isDark();
    const map = new maplibre.Map({
      container: this.renderRoot.querySelector<HTMLElement>(".map")!,
      style: basemapStyle(this.#dark),
      bounds: WORLD,
      attributionControl: false,
      // It would swallow a click with Shift, which adds to the selection.
      boxZoom: false,
      dragRotate: false,
      touchPitch: false,
      maxPitch: 0,
      locale: {
        "Map.Title": t("Map. Arrow keys pan, plus and minus zoom, and Enter shows the feature at the centre."),
        "ScaleControl.Meters": t("m"),
        "ScaleControl.Kilometers": t("km"),
      },
    });
    signal.addEventListener("abort", () => map.remove());
    map.touchZoomRotate.disableRotation();
    map.keyboard.disableRotation();
    map.addControl(new maplibre.ScaleControl({}), "bottom-left");
    const failed = (error: unknown) =>
      this.notify({ tone: "failure", title: t("Part of the map could not be drawn"), details: [causeOf(error)] });
    map.on("error", ({ error }) => failed(error));
    await map.once("style.load");
    if (signal.aborted) return;

    [this.map, this.#protocols] = [map, maplibre];
    // A tool may put itself away before the click that it was given arrives here.
    let isTools = false;
    map.getCanvas().addEventListener("pointerdown", () => (isTools = this.#hasTool));
    map.on("click", ({ point, originalEvent }) => isTools || this.selectAt(point, originalEvent.shiftKey));
    map.on("idle", () => (this.thinned = this.#adapter?.thinned().join(", ")));
    map.on("moveend", () => {
      if (this.#drawn && !this.#adapter?.posing) this.dispatchEvent(new CustomEvent("move", { detail: this.#view }));
    });
    this.requestUpdate();
    await fillBasemap(map, signal).catch(failed);
    if (signal.aborted) return;
    map.triggerRepaint();
    await map.once("idle");
  }

  /** A theme is only colours, so the colour of the text says which scheme is in force. */
  #isDark(): boolean {
    const [red = 0, green = 0, blue = 0] =
      getComputedStyle(this)
        .color.match(/[\d.]+/g)
        ?.map(Number) ?? [];
    return red + green + blue > 384;
  }

  /** How many pixels at the left lie under the layer list. */
  get #covered(): number {
    return parseFloat(getComputedStyle(this).getPropertyValue("--covered")) || 0;
  }

  get #view(): Bounds {
    const [low, high] = [
      this.map!.unproject([this.#covered, this.clientHeight]),
      this.map!.unproject([this.clientWidth, 0]),
    ];
    return [low.lng, low.lat, high.lng, high.lat];
  }

  /** Brings new layers into view, and leaves the view alone if it shows them already. */
  #follow(state: State): void {
    const layers = (state.draft ?? state.project).layers.filter((layer) => layer.visible && boundsOf(layer));
    const fresh = layers.filter(({ id }) => !this.#known.has(id)).map((layer) => boundsOf(layer)!);
    const [opening, first, wanted] = [!this.#drawn, this.#known.size === 0, this.#wanted];
    for (const { id } of (state.draft ?? state.project).layers.filter(boundsOf)) this.#known.add(id);
    [this.#drawn, this.#wanted] = [state, undefined];
    const padding = { top: 0, right: 0, bottom: 0, left: this.#covered };
    if (wanted) return void this.map?.fitBounds(fittable(wanted), { padding, animate: false });
    // The map stays under the hand that is drawing a new layer.
    if (this.#hasTool && fresh.every((bounds) => overlaps(bounds, this.#view))) return;
    if (first && fresh.length > 0) return this.fit(fresh.reduce(union), false);
    if (opening) return this.fit(WORLD, false);

    const view = this.#view;
    const unseen = fresh.filter((bounds) => !isSeenIn(bounds, view));
    if (unseen.length === 0 || this.#adapter?.posing) return;
    // The rest of the draft stays in view, unless that would make the new layer a speck.
    const [alone, both] = [unseen.reduce(union), unseen.reduce(union, view)];
    const drafted = entriesOf(state.project, state.draft).filter(({ change }) => change !== "none");
    const keep =
      drafted.some(({ layer }) => boundsOf(layer) && isSeenIn(boundsOf(layer)!, view)) && isSeenIn(alone, both);
    this.fit(keep ? both : alone);
  }

  /** Selects this feature alone, and shows its values. */
  #choose(picked: Picked | undefined): void {
    this.picked = picked;
    this.session?.select(picked ? [[picked.layer.id, [picked.id]]] : []);
    if (picked) this.desk?.set({ activeLayer: picked.layer.id });
  }

  #toggle({ layer, id }: Picked): void {
    const selection = new Map(this.session!.selection);
    const ids = selection.get(layer.id) ?? [];
    selection.set(layer.id, ids.includes(id) ? ids.filter((other) => other !== id) : [...ids, id]);
    this.picked = undefined;
    this.session!.select([...selection]);
  }

  #key(event: KeyboardEvent): void {
    if (event.key === "Escape" && this.#hasTool) this.desk?.set({ tool: "select" });
    else if (event.key === "Escape") this.#choose(undefined);
    if (event.key === "Enter" && event.target === this.map?.getCanvas())
      this.selectAt(this.map.project(this.map.getCenter()), event.shiftKey);
  }
}

define("alidade-map-view", MapView);
