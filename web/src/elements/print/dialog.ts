import { html, nothing, type PropertyValues } from "lit";
import { live } from "lit/directives/live.js";
import { LoaderCircle, Minus, Plus } from "lucide";
import type { Layer, Orientation, Paper } from "../../../generated/protocol.ts";
import type { AlidadeError } from "../../api.ts";
import { valueOf } from "../chat/fields.ts";
import { iconButton, problem } from "../chat/parts.ts";
import { define } from "../define.ts";
import { download } from "../download.ts";
import { checklist, Dialog, radios } from "../editor/dialogs/dialog.ts";
import { fileName } from "../editor/file-name.ts";
import type { Notice } from "../editor/notices.ts";
import { type Choice, select } from "../form/controls.ts";
import { say, t } from "../i18n.ts";
import { icon } from "../icons.ts";
import { type Bounds, boundsOf, wrapped } from "../map/bounds.ts";
import { isTouch } from "../touch.ts";
import { printStyles } from "./dialog.styles.ts";
import { drag, reframed, slideOf } from "./framing.ts";
import { type MapPicture, type MapRequest, pictureMap } from "./map-picture.ts";
import { type DrawnSheet, drawPage, type PageContent, PAPERS } from "./page.ts";

const PREVIEW_DOTS_PER_INCH = 120;
const ZOOM_STEP = 1.25;
/** A choice of area that is no layer's id. */
const MOVED = "\0";

type Choices = Pick<PageContent, "title" | "note" | "paper" | "orientation" | "legend" | "place_names">;

/** By project, so that a correction needs no retyping. A title that was not typed follows the project's. */
const lastChoices = new WeakMap<
  object,
  { page: Choices; usualTitle: string; view: string; framed: string; moved?: Bounds }
>();

/** It is given the map's view. */
export class PrintDialog extends Dialog<Bounds> {
  static override styles = [...Dialog.styles, printStyles];
  protected override isWide = true;

  #page!: Choices;
  #format = "pdf";
  /** The id of the layer to frame, or none for the view. */
  #framed = "";
  /** Takes its place once the map has been moved on the page. */
  #moved?: Bounds;
  /** The names of the layers on the page. */
  #shown: string[] = [];

  readonly #closing = new AbortController();
  /** What the preview is, or will be, of. */
  #asked = "";
  #isDrawing = false;
  #preview?: DrawnSheet;
  #failure?: AlidadeError;
  /** Kept, so that typing a title does not draw the map again. */
  #map?: { key: string; picture: MapPicture };

  protected get heading(): string {
    return t("Print");
  }

  protected get action(): string {
    return t("Download {format}", { format: this.#format.toUpperCase() });
  }

  protected override get canSubmit(): boolean {
    return this.#shown.length > 0 || !this.#layers.some(({ visible }) => visible);
  }

  protected override start(): void {
    this.#shown = this.#layers.filter(({ visible }) => visible).map(({ name }) => name);
    const [last, { title }] = [lastChoices.get(this.project!), this.state!.project];
    const paper = /-(US|CA|MX|PH)$/.test(navigator.language) ? "letter" : "a4";
    this.#page = last?.page ?? { title, note: "", paper, orientation: "landscape", legend: true, place_names: true };
    if (this.#page.title === last?.usualTitle) this.#page.title = title;
    // Once the person has looked elsewhere, that is what they mean to print.
    if (last?.view === String(this.given)) [this.#framed, this.#moved] = [last.framed, last.moved];
  }

  override disconnectedCallback(): void {
    const [usualTitle, view] = [this.state!.project.title, String(this.given)];
    lastChoices.set(this.project!, { page: this.#page, usualTitle, view, framed: this.#framed, moved: this.#moved });
    this.#closing.abort();
    super.disconnectedCallback();
  }

  protected override willUpdate(changed: PropertyValues): void {
    super.willUpdate(changed);
    void this.#drawPreview();
  }

  protected override firstUpdated(changed: PropertyValues): void {
    super.firstUpdated(changed);
    this.renderRoot.querySelector<HTMLInputElement>("#title")!.select();
  }

  protected override updated(): void {
    const [short, long] = PAPERS[this.#page.paper];
    this.style.setProperty("--shape", String(this.#page.orientation === "portrait" ? short / long : long / short));
  }

  protected content() {
    const page = this.#page;
    const set = <Name extends keyof typeof page>(name: Name) =>
      this.setter((value: (typeof page)[Name]) => (page[name] = value));
    const layers = this.#layers;
    const frames: Choice[] = [
      ["", t("The map as it is now")],
      ...layers.map(({ id, name }): Choice => [id, t("All of {layer}", { layer: name })]),
    ];
    if (this.#moved) frames.push([MOVED, t("As moved on the page")]);
    const [names, show] = [layers.map(({ name }) => name), this.setter((names: string[]) => (this.#shown = names))];
    return html`<div class="stack">
        ${this.#renderPreview()}
        ${this.#failure ? html`<div role="alert">${problem(this.#failure, "boxed")}</div>` : nothing}
        ${this.state!.draft ? html`<p class="small muted">${t("The draft is not on the page until you apply it.")}</p>` : nothing}
      </div>
      <div class="stack">
        <div class="field">
          <label for="title">${t("Title")}</label>
          <input id="title" dir="auto" maxlength="200" autocomplete="off" .value=${live(page.title)} @input=${(event: Event) => set("title")(valueOf(event))} />
        </div>
        <div class="field">
          <label for="note">${t("Subtitle or note")}</label>
          <textarea id="note" dir="auto" rows="2" maxlength="600" .value=${live(page.note)} @input=${(event: Event) => set("note")(valueOf(event))}></textarea>
        </div>
        ${layers.length > 0 ? checklist(t("Layers"), names, this.#shown, show) : nothing}
        <div class="field">
          <label for="frame">${t("Area")}</label>
          ${select(
            { id: "frame" },
            frames,
            this.#moved ? MOVED : this.#framed,
            this.setter((id) => ([this.#framed, this.#moved] = [id, undefined])),
          )}
        </div>
        ${radios<Paper>(
          t("Paper"),
          [
            ["a4", "A4"],
            ["letter", t("Letter")],
          ],
          page.paper,
          set("paper"),
        )}
        ${radios<Orientation>(
          t("Orientation"),
          [
            ["landscape", t("Landscape")],
            ["portrait", t("Portrait")],
          ],
          page.orientation,
          set("orientation"),
        )}
        ${radios(
          t("Format"),
          [
            ["pdf", "PDF"],
            ["png", "PNG"],
          ],
          this.#format,
          this.setter((format) => (this.#format = format)),
        )}
        <label class="tick"><input type="checkbox" .checked=${page.legend} @change=${() => set("legend")(!page.legend)} />${t("Legend")}</label>
        <label class="tick"><input type="checkbox" .checked=${page.place_names} @change=${() => set("place_names")(!page.place_names)} />${t("Place names")}</label>
      </div>`;
  }

  protected async submit(): Promise<Notice> {
    const args = {
      ...this.#page,
      layers: this.#shown,
      bbox: this.#bbox,
      file_name: fileName(this.#page.title, this.#format),
    };
    const { written, notes, warnings } = await this.call("export_page", args);
    written.forEach(download);
    const details = notes.slice(0, warnings).map(say);
    return { tone: details.length > 0 ? "note" : "done", title: t("Wrote {name}", { name: written[0].name }), details };
  }

  #renderPreview() {
    const preview = this.#preview;
    const move = this.setter((bounds: Bounds) => (this.#moved = bounds));
    const step = (slide: number[], factor?: number) =>
      move(reframed(this.#moved ?? preview!.map.framed, slide, factor));
    const pressed = (event: KeyboardEvent) => {
      const slide = preview && slideOf(event);
      if (!slide) return;
      event.preventDefault();
      step(slide);
    };
    return html`<div class="desk" aria-busy=${this.#isDrawing}>
        <div
          class="paper"
          role="img"
          tabindex="0"
          aria-label=${t("Preview of the page")}
          aria-describedby="moving"
          @keydown=${pressed}
          @pointerdown=${(event: PointerEvent) => preview && !this.working && drag(event, preview, move)}
        >
          ${preview?.canvas ?? nothing}
        </div>
        ${this.#isDrawing && !this.#map ? html`<p class="status small" role="status">${icon(LoaderCircle, "spin")}${t("Drawing the map…")}</p>` : nothing}
      </div>
      <div class="framing">
        <p id="moving" class="small muted">${isTouch() ? t("Drag the map to move it on the page.") : t("Drag the map, or use the arrow keys, to move it on the page.")}</p>
        ${iconButton(Minus, t("Zoom out"), () => step([0, 0], 1 / ZOOM_STEP), !preview)}
        ${iconButton(Plus, t("Zoom in"), () => step([0, 0], ZOOM_STEP), !preview)}
      </div>`;
  }

  /** From the top. */
  get #layers(): Layer[] {
    return this.state!.project.layers.filter(boundsOf).reverse();
  }

  get #bbox(): Bounds {
    if (this.#moved) return wrapped(this.#moved);
    const layer = this.state!.project.layers.find(({ id }) => id === this.#framed);
    return (layer && boundsOf(layer)) ?? wrapped(this.given);
  }

  /** One at a time. The update that each ends with starts the next, if the form has changed meanwhile. */
  async #drawPreview(): Promise<void> {
    const { project } = this.state!;
    const layers = project.layers.map((layer) => ({ ...layer, visible: this.#shown.includes(layer.name) }));
    const content: PageContent = {
      ...this.#page,
      project: { ...project, layers },
      bbox: this.#bbox,
      dots_per_inch: PREVIEW_DOTS_PER_INCH,
    };
    const asked = JSON.stringify(content);
    if (this.#isDrawing || asked === this.#asked || this.#closing.signal.aborted) return;
    [this.#asked, this.#isDrawing, this.#failure] = [asked, true, undefined];
    try {
      this.#preview = await drawPage(this.session!, content, (request) => this.#picture(request));
    } catch (error) {
      [this.#preview, this.#failure] = [undefined, error as AlidadeError];
    }
    this.#isDrawing = false;
    this.requestUpdate();
  }

  async #picture(request: MapRequest): Promise<MapPicture> {
    const key = JSON.stringify(request);
    if (this.#map?.key !== key) {
      this.#map = undefined;
      this.requestUpdate();
      this.#map = { key, picture: await pictureMap(this.session!, request, this.#closing.signal) };
    }
    return this.#map.picture;
  }
}

define("alidade-print-dialog", PrintDialog);
