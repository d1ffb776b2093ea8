import { html } from "lit";
import type { Layer } from "../../../../generated/protocol.ts";
import { define } from "../../define.ts";
import { t } from "../../i18n.ts";
import type { Notice } from "../notices.ts";
import { crsPicker, shortName } from "./crs-picker.ts";
import { Dialog, noticeOf, type Option, radios } from "./dialog.ts";

export class CrsDialog extends Dialog<Layer> {
  #algorithm = "reproject";
  #crs = "";

  protected get heading(): string {
    return t("Set coordinate system");
  }

  protected get action(): string {
    return this.#algorithm === "reproject" ? t("Reproject") : t("Assign");
  }

  protected content() {
    const { name, data } = this.given;
    const ways: Option<string>[] = [
      ["reproject", t("Reproject"), t("Converts the coordinates. Features stay where they are on the map.")],
      ["assign_crs", t("Assign"), t("Keeps the numbers and corrects their label. For a layer in the wrong place.")],
    ];
    const picker = { label: t("New coordinate system"), isRequired: true };
    return html`
      <p>${t("{layer} is in {crs}.", { layer: name, crs: shortName(data.geometry?.crs.id ?? "") })}</p>
      ${crsPicker(
        this.project!,
        picker,
        this.#crs,
        this.setter((crs) => (this.#crs = crs)),
      )}
      ${radios(
        t("What to do"),
        ways,
        this.#algorithm,
        this.setter((way) => (this.#algorithm = way)),
      )}
    `;
  }

  protected async submit(): Promise<Notice> {
    const params = { layer: this.given.id, crs: this.#crs };
    const answer = await this.call("run_algorithm", { algorithm: this.#algorithm, params, replace: true });
    const { name, data } = answer.layers[0];
    return noticeOf(t("{layer} is now in {crs}", { layer: name, crs: shortName(data.geometry?.crs.id ?? "") }), answer);
  }
}

define("alidade-crs-dialog", CrsDialog);
