import { html, nothing } from "lit";
import type { Session } from "../../../contract.ts";
import { textField } from "../../chat/fields.ts";
import { define } from "../../define.ts";
import { t } from "../../i18n.ts";
import type { Bounds } from "../../map/bounds.ts";
import type { Notice } from "../notices.ts";
import { added, Dialog, hostIn, leaves } from "./dialog.ts";

/** A row of `find_place`. */
type Candidate = [number: number, place: string, kind: string, lon: number, lat: number, bbox: Bounds | null];

export function photonHost({ settings }: Session): string {
  return hostIn(settings.photonUrl, "photon.komoot.io");
}

/** Gives the bounds to go to, and a notice if the place was added as a layer. */
export class PlaceDialog extends Dialog<void, { bounds: Bounds; notice?: Notice }> {
  #query = "";
  #found?: { query: string; rows: Candidate[]; credit: string };

  protected get heading(): string {
    return t("Find a place");
  }

  protected get action(): string {
    return t("Search");
  }

  protected content() {
    const found = this.#found;
    const field = { id: "query", label: t("Place or address"), isRequired: true };
    return html`
      ${textField(
        field,
        this.#query,
        this.setter((query) => (this.#query = query)),
      )}
      ${found ? html`<ul class="places" aria-label=${t("Places")}>${found.rows.map((row) => this.#row(found.query, row))}</ul>` : nothing}
      ${found ? html`<p class="small muted">${found.credit}</p>` : leaves(t("Sends what you type to {host}, when you press Search.", { host: photonHost(this.session!) }))}
    `;
  }

  #row(query: string, [candidate, place, kind, lon, lat, bbox]: Candidate) {
    const bounds: Bounds = bbox ?? [lon, lat, lon, lat];
    const go = () => this.perform(() => Promise.resolve({ bounds }));
    const add = () =>
      this.perform(async () => {
        const answer = await this.call("geocode_place", { query, candidate, output: place.split(",")[0] });
        return { bounds, notice: added({ ...answer, result: {} }) };
      });
    return html`<li>
      <span>${place}<span class="hint small muted">${kind.replaceAll("_", " ")}</span></span>
      <button type="button" class="quiet" aria-label=${t("Go to {place}", { place })} @click=${go}>${t("Go to")}</button>
      <button type="button" aria-label=${t("Add {place}", { place })} @click=${add}>${t("Add")}</button>
    </li>`;
  }

  protected async submit(): Promise<undefined> {
    const query = this.#query;
    this.#found = undefined;
    const { result } = await this.call("find_place", { query });
    this.#found = { query, rows: result.rows as Candidate[], credit: result.credit as string };
  }
}

define("alidade-place-dialog", PlaceDialog);
